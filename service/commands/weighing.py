"""Whether the sentences of a message come to a sure move, a likely one or none."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from engine import Choice, Guess, Phrasebook, Term
from service.commands.answers import Answers
from service.commands.sentences import Sentence, Word
from service.commands.word_lists import Use

Check = Callable[[str], Choice | None]
"""What a move comes to, if it is legal."""
Clause = Sequence[Word]

MOST_CHOICES = 9
_MOST_TERMS = 40
_MOST_CLAUSES = 12
_CORRECTIONS = (Use.RATHER, Use.RETRACTION)
_HEDGES = (Use.NEGATION, Use.CONDITION, Use.QUESTION)
# "Sorry for the wait" and "Sorry Ben" are manners, but "sorry, pocket dial" is not.
_REGRET = re.compile(
    r"(?i:let me (?!know)|sorry,? (?!for|about|to|it took|i'm late|i didn't))[a-zI]"
)


@dataclass(frozen=True)
class Verdict:
    """`sure` is a move to make, which may yet be refused. `likely` are moves to ask about."""

    sure: str | None = None
    likely: tuple[Choice, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    """Those that it rests on."""

    @property
    def remarks(self) -> list[Sentence]:
        """Those that raised a question, but may have been meant for the table."""
        chat = [each for each in self.sentences if self.likely and _is_remark(each.words)]
        return [each for each in chat if self.sentences[1:] or each.has(Use.PAST)]


def weigh(message: Sequence[Sentence], book: Phrasebook, check: Check) -> Verdict:
    named = tuple(sentence for sentence in message if sentence.names_piece)
    if not named:
        return Verdict()
    if len(named) <= _MOST_CLAUSES and not _is_unsettled(message):
        moves = {_sure_move(sentence, book, check) for sentence in named}
        if len(moves) == 1 and (move := moves.pop()) and (len(named) == 1 or check(move)):
            return Verdict(move, sentences=named)
    for moves_meant in _readings(named, book):
        if likely := _legal(moves_meant, check):
            return Verdict(likely=likely, sentences=named)
    # Notation that is not legal is refused with its reason, which is more use than "no move".
    written = next((each.notation for each in named if each.notation), None)
    return Verdict(written, sentences=named) if written else Verdict()


def _is_unsettled(message: Sequence[Sentence]) -> bool:
    """Whether the chat around the sentences that name a move casts doubt on it."""
    first = next(at for at, sentence in enumerate(message) if sentence.names_piece)
    later = (sentence for sentence in message[first:] if not sentence.names_piece)
    return any(map(_makes_hypothetical, message[:first])) or any(
        _takes_back(sentence) or _may_be_more(sentence) for sentence in later
    )


def _takes_back(sentence: Sentence) -> bool:
    words = [word for word in sentence.words if not word.is_padding]
    if not words:
        return False
    unknown = sum(not word.use for word in words)
    # With so few other words, a negation has nothing to be about but the move.
    denies = sentence.has(Use.NEGATION) and (unknown <= 2 or words[-1].use is Use.NEGATION)
    doubts = sentence.has(*_HEDGES) and (not unknown or sentence.has(Use.REFERENCE, Use.POINTER))
    goes_on = words[0].use in (Use.ALTERNATIVE, Use.CONDITION) or words[-1].use is Use.ALTERNATIVE
    regrets = bool(_REGRET.match(sentence.text)) and unknown > 0
    return sentence.has(*_CORRECTIONS, Use.WARNING) or denies or doubts or goes_on or regrets


def _may_be_more(sentence: Sentence) -> bool:
    """Whether it could be more of the move, though it names no piece for certain: "moon next"."""
    unknown = sum(not (word.term or word.use) for word in sentence.words)
    # One misspelt piece is too little to go on: "Mine at last!" is no "nine".
    pieces = [word for word in sentence.words if word.is_piece]
    if unknown < 2 and any(word.is_harmless or len(sentence.terms) > 2 for word in pieces):
        return True
    if sentence.has(Use.MORE) and (pieces or any(word.is_verb for word in sentence.words)):
        return True
    is_manners = sentence.has(Use.COURTESY, Use.CHEER)
    return sentence.breaks_off or (sentence.joins_on and not (sentence.is_plain or is_manners))


def _makes_hypothetical(sentence: Sentence) -> bool:
    if sentence.has(Use.WARNING):
        return True
    is_apology = bool(sentence.words) and sentence.words[0].use in (Use.COURTESY, Use.CHEER)
    points_ahead = sentence.text.endswith(":") or (sentence.has(Use.POINTER) and not is_apology)
    return points_ahead and sentence.has(*_HEDGES, Use.PAST, Use.RETRACTION)


def _sure_move(sentence: Sentence, book: Phrasebook, check: Check) -> str | None:
    if sentence.breaks_off:
        return None
    guess = _guess(sentence.words, book)
    if sentence.notation and (choice := check(sentence.notation)):
        is_either = any(word.text == "or" for word in sentence.words) and not guess.sure
        return None if is_either else choice.move
    if sentence.is_doubtful or not (sentence.is_plain and guess.sure):
        return None
    # "No, sorry, no" corrects nothing, and two different answers are never sure.
    if _correction_in(sentence.words) and not (isinstance(book, Answers) and not guess.moves[1:]):
        return None
    legal = _legal(guess.moves, check)
    if legal:
        return legal[0].move if len(legal) == 1 else None
    return sentence.notation or next(iter(guess.moves), None)


def _correction_in(words: Clause) -> int:
    """Where the writer thinks again, as in "7, actually 8" or "7, sorry, 8". Otherwise 0."""
    pieces = [at for at, word in enumerate(words) if word.is_piece]
    between = range(pieces[-1], pieces[0], -1) if pieces else ()
    marks = (at for at in between if words[at].use in _CORRECTIONS or words[at].text == "sorry")
    return next(marks, 0)


def _amended(before: Clause, after: Clause) -> Clause:
    """A correction of just one piece takes the place of the last one of its kind."""
    kinds = [word.term.kind if word.term else None for word in before]
    match [word for word in after if word.is_piece or word.is_verb]:
        case [Word(term=Term(kind=kind)) as new] if kind in kinds:
            at = len(kinds) - 1 - kinds[::-1].index(kind)
            return [*before[:at], new, *before[at + 1 :]]
    return []


def _readings(named: Sequence[Sentence], book: Phrasebook) -> Iterator[Iterable[str]]:
    """Ways to take the sentences, the likeliest first. The first with a legal move is offered."""
    named = named[:_MOST_CLAUSES]
    words = [word for sentence in named for word in (*sentence.words, Word(","))]
    cut = _correction_in(words)
    clauses = list(_clauses(words[cut:]))
    wanted = [clause for clause in clauses if not _is_remark(clause)]
    if any(word.text == "or" for word in words):
        yield _each(_alternatives(words, "or"), book)
    if cut:
        yield _guess(_amended(words[:cut], words[cut:]), book).moves
    for chosen in (wanted, clauses, [words]):
        together = [word for clause in chosen for word in clause]
        yield from (_guess(each, book).moves for each in _without_strays(together))
    yield (sentence.notation for sentence in named if sentence.notation)
    yield _each(wanted, book)
    yield _each([sentence.words for sentence in named], book)
    yield _each(clauses, book)
    if any(word.text == "no" for word in words):  # "5 no 6" may mean either
        yield _each(_alternatives(words, "no"), book)


def _without_strays(words: Clause) -> Iterator[Clause]:
    """The words, and then the same less each term that may be only an everyday word."""
    yield words
    strays = [at for at, word in enumerate(words) if word.term and word.term.role == "maybe"]
    for at in reversed(strays[-_MOST_CLAUSES:]):
        yield [*words[:at], *words[at + 1 :]]


def _clauses(words: Clause) -> Iterator[Clause]:
    clause: list[Word] = []
    for word in words:
        if word.text in (",", "but", "because", "since", "so", "not", "instead of", "rather than"):
            yield clause
            clause = []
        clause.append(word)
    yield clause


def _alternatives(words: Clause, between: str) -> list[Clause]:
    cuts = [at for at, word in enumerate(words) if word.text == between]
    return [words[start:end] for start, end in zip([0, *cuts], [*cuts, len(words)], strict=True)]


def _is_remark(clause: Clause) -> bool:
    """Whether it names a piece only to talk about it."""
    if any(word.use in (Use.NEGATION, Use.PAST) and not word.is_piece for word in clause):
        return True
    is_doing = any(word.is_verb or word.use is Use.MORE for word in clause)
    unknown = sum(not (word.term or word.is_harmless) for word in clause)
    return not is_doing and unknown > 2 and sum(word.is_piece for word in clause) < 2


def _each(clauses: Sequence[Clause], book: Phrasebook) -> Iterator[str]:
    named = [clause for clause in clauses if any(word.is_piece for word in clause)]
    return (move for clause in named[:_MOST_CLAUSES] for move in _guess(clause, book).moves)


def _guess(words: Clause, book: Phrasebook) -> Guess:
    terms = [word.term for word in words if word.term]
    return book.guess(terms) if 0 < len(terms) <= _MOST_TERMS else Guess()


def _legal(moves: Iterable[str], check: Check) -> tuple[Choice, ...]:
    choices: dict[str, Choice] = {}
    for choice in filter(None, map(check, moves)):
        choices.setdefault(choice.move, choice)
        if len(choices) == MOST_CHOICES:
            break
    return tuple(sorted(choices.values(), key=lambda choice: -(choice.points or 0)))
