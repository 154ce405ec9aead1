"""A sentence as words that the game knows, words that we know, and the rest."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Generic, TypeVar

from engine import Phrasebook, Term
from service.commands.word_lists import HARMLESS, JOINERS, PHRASES, Use
from service.text.normalize import normalize

Meaning = TypeVar("Meaning")

_LETTER = r"[^\W_぀-鿿]"
_TOKEN = re.compile(
    rf"""
      [0-9]+ (?: [:./] [0-9]+ )+      # a time, a date or a price
    | [A-Za-z]{{3,}}+ (?=[0-9])       # "ghost7"
    | {_LETTER}++ (?: '{_LETTER}++ )*
    | \S                              # Japanese has no spaces, so each character counts
    """,
    re.VERBOSE,
)
_RESPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        ("[’‘`´]", "'"),
        ("[–—−]", "-"),
        (r"(?<!\S)(?=\S*(?:://|[a-z]\.(?:com|org|net)\b))[!-~]+", "§"),  # an address
        (r"\b[Nn]o\. ?(?=[0-9])", "#"),
        (r"~~(?=\w)", "✗"),  # struck out
        ("、", ","),
        ("。", "."),
        (r"(?<!\S)(?:[:;]-?[()DPp]|<3)(?!\w)", " "),
        (r"(?<=[A-Za-z])-(?=[A-Za-z]{2})", " "),
        (r"(?<=[0-9])-(?=[0-9])|(?<!\S)-(?=[0-9])|^[-*>](?= )", "•"),  # a score, a sign, a bullet
        (r"^\+(?=[0-9])", "•"),  # "+1" is applause
        (r"(?<= )\+", "&"),
    )
]
_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_SENTENCE_END = re.compile(r"(?<=[。!?])(?![。!?.])|(?<=\.)(?= )(?!(?<=\b[Nn]o\.) [0-9])")
_EXPECTED_SCORE = re.compile(r"\bfor [0-9]{1,3} ?(?:points?|pts)\b")
_SHORTEST_MISSPELT, _LONGEST_MISSPELT = 4, 20


def tokens_of(text: str) -> list[str]:
    text = normalize(text)
    for pattern, plain in _RESPELLINGS:
        text = pattern.sub(plain, text)
    return _TOKEN.findall(text)


def folded(tokens: Iterable[str]) -> tuple[str, ...]:
    return tuple(token.casefold().translate(_HIRAGANA) for token in tokens)


def split_sentences(line: str) -> list[str]:
    return [text for each in _SENTENCE_END.split(normalize(line)) if (text := each.strip())]


@lru_cache(maxsize=4096)  # Each turn has a phrasebook of its own, of mostly the same phrases.
def _phrase(text: str) -> tuple[str, ...]:
    return folded(tokens_of(text))


class _Phrases(Generic[Meaning]):
    def __init__(self, entries: Mapping[str, Meaning]) -> None:
        self.meanings = {_phrase(text): meaning for text, meaning in entries.items()}
        self._longest: dict[str, int] = {}
        for phrase in sorted(filter(None, self.meanings), key=len):
            self._longest[phrase[0]] = len(phrase)

    def find(self, tokens: tuple[str, ...], start: int) -> tuple[Meaning | None, int]:
        """The meaning of the longest phrase at `start`, and its length."""
        for length in range(min(self._longest.get(tokens[start], 0), len(tokens) - start), 0, -1):
            if meaning := self.meanings.get(tokens[start : start + length]):
                return meaning, length
        return None, 0


_EVERYDAY = _Phrases(
    {",": Use.FILLER} | {text: use for use, listed in PHRASES.items() for text in listed.split(",")}
)
_UNITS = _Phrases(dict.fromkeys(PHRASES[Use.UNIT].split(","), Use.UNIT))
_JOINERS = {" ".join(folded(tokens_of(text))) for text in JOINERS.split(",")}


@dataclass(frozen=True)
class Word:
    """A word or phrase. With neither `term` nor `use` it is unknown."""

    text: str
    term: Term | None = None
    use: Use | None = None

    @property
    def is_verb(self) -> bool:
        return self.use is Use.VERB or (
            self.term is not None and self.term.role in ("verb", "move")
        )

    @property
    def is_piece(self) -> bool:
        return self.term is not None and self.term.role in ("piece", "maybe", "move")

    @property
    def is_padding(self) -> bool:
        return self.use in (Use.FILLER, Use.COURTESY)

    @property
    def is_harmless(self) -> bool:
        return self.term.sure if self.term else self.use in HARMLESS


@dataclass(frozen=True)
class Sentence:
    text: str
    words: tuple[Word, ...]
    notation: str | None = None
    """The move, if the sentence is one in the game's own notation."""
    is_doubtful: bool = False
    """Whether it may not be the player's word to us at all."""

    @cached_property
    def terms(self) -> list[Term]:
        return [word.term for word in self.words if word.term]

    @cached_property
    def is_plain(self) -> bool:
        """Whether every word is the game's or harmless."""
        return all(word.is_harmless for word in self.words)

    @cached_property
    def names_piece(self) -> bool:
        """An everyday word such as "moon" counts only where the sentence is about the game."""
        roles = [term.role for term in self.terms]
        if self.notation or "piece" in roles or "move" in roles or roles.count("maybe") > 1:
            return True
        is_known = all(word.term or word.use for word in self.words)
        return "maybe" in roles and (is_known or "verb" in roles or self.has(Use.RATHER))

    @cached_property
    def joins_on(self) -> bool:
        """As "Yes, and the cat" does."""
        opening = takewhile(lambda word: word.is_padding or word.text in _JOINERS, self.words)
        return any(word.text in _JOINERS for word in opening) or self.text.lower().startswith(
            "then "
        )

    @cached_property
    def breaks_off(self) -> bool:
        """As "The moon and..." does."""
        texts = (word.text for word in reversed(self.words) if word.text not in ",.…")
        return next(texts, "") in _JOINERS

    def has(self, *uses: Use) -> bool:
        return any(word.use in uses for word in self.words)


class Reader:
    """Reads sentences with one phrasebook."""

    def __init__(self, book: Phrasebook) -> None:
        self.book = book
        self._terms = _Phrases(book.terms)

    def sentence(self, text: str) -> Sentence:
        tokens = tokens_of(_EXPECTED_SCORE.sub("", text))
        return Sentence(text, _in_context(list(self._words(tokens))))

    def _words(self, typed: Sequence[str]) -> Iterator[Word]:
        tokens, start = folded(typed), 0
        while start < len(tokens):
            word, length = self._word(typed[start], tokens, start)
            yield word
            start += length

    def _word(self, typed: str, tokens: tuple[str, ...], start: int) -> tuple[Word, int]:
        if typed.isdigit() and start + 1 < len(tokens):
            unit, length = _UNITS.find(tokens, start + 1)
            if unit and self._terms.find(tokens, start + 1)[1] <= length:
                return Word(typed, use=Use.IDIOM), 1 + length
        use, use_length = _EVERYDAY.find(tokens, start)
        term, term_length = self._terms.find(tokens, start)
        if not term and (term := self.book.term(typed)):
            term_length = 1
        if length := max(use_length, term_length):
            text = " ".join(tokens[start : start + length])
            term, use = (
                term if term_length == length else None,
                use if use_length == length else None,
            )
            return Word(text, term, use), length
        if unicodedata.category(typed[0]) in ("So", "Sk", "Mn", "Me"):  # emoji
            return Word(typed, use=Use.FILLER), 1
        joined = "".join(tokens[start : start + 2])
        if joined.isascii() and joined.isalpha() and (term := self._terms.meanings.get((joined,))):
            return Word(joined, replace(term, sure=False)), 2  # "cheer leader"
        return Word(tokens[start], self._misspelt(tokens[start])), 1

    def _misspelt(self, token: str) -> Term | None:
        """A term that begins alike, and is the same once each has lost a letter at most."""
        if not _SHORTEST_MISSPELT <= len(token) <= _LONGEST_MISSPELT:
            return None
        term = next(filter(None, map(self._near_terms.get, _shortened(token))), None)
        if term is None:
            return None
        return replace(term, role=term.role if term.role == "verb" else "maybe", sure=False)

    @cached_property
    def _near_terms(self) -> dict[str, Term]:
        # Short numbers are too like other words: "fine", "tree", "for".
        return {
            short: term
            for phrase, term in self._terms.meanings.items()
            if len(phrase) == 1 and term.role != "link" and term.sure
            if len(phrase[0]) >= (5 if term.value.isdigit() else 3)
            for short in _shortened(phrase[0])
        }


def _shortened(word: str) -> list[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))]


def _in_context(words: list[Word]) -> tuple[Word, ...]:
    """Some words are known only by what they lead to, and "what" asks only if it comes first."""
    led_to = Word("")
    for at in reversed(range(len(words))):
        word = words[at]
        if word.use is Use.LEAD and not word.term:
            words[at] = word if led_to.is_verb else Word(word.text)
        elif word.use is Use.EXCLAMATION and led_to.is_piece and not led_to.is_verb:
            words[at] = Word(word.text, use=Use.IDIOM)
        elif word.use is Use.ASKING:
            words[at] = led_to = Word(word.text, use=None if at else Use.QUESTION)
        elif word.term or not (word.is_padding or word.use is Use.RATHER):
            led_to = word
    return tuple(words)
