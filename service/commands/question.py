"""A reply to a question of ours: `yes`, `no`, a letter, or words that lean on what we offered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from engine import Choice
from service.commands.answers import LETTERS, OFFER_TO_SHARE, answers_to_question
from service.commands.framing import Line, message_in
from service.commands.sentences import Reader, Sentence
from service.commands.take_backs import TO_A_REQUEST
from service.commands.values import Context
from service.commands.weighing import Check, Verdict, weigh
from service.commands.word_lists import Use


@dataclass(frozen=True)
class Question:
    context: Context
    reader: Reader
    check: Check

    def verdict(self, lines: Sequence[Line], message: Sequence[Sentence]) -> Verdict:
        offered = self.context.offered
        leans_on_moves = bool(offered) and not self.context.is_invited
        if leans_on_moves:
            message = [_without_no(sentence) for sentence in message]
        verdict = weigh(message, self.reader.book, self.check)
        answer = self._answer(lines)
        if answer.sure == "yes" and self.context.answers is TO_A_REQUEST:
            return answer  # a move beside it would end the request that it allows
        answered = {each.text for each in answer.sentences}
        others = tuple(each for each in message if each.names_piece and each.text not in answered)
        may_lean = leans_on_moves and others and not answer.sure
        if may_lean and (likely := self._leaning(verdict, others)):
            return Verdict(None, likely, (*answer.sentences, *others))
        if not answer.sentences:
            return verdict
        meant = self._meant_by(answer.sure)
        if not others and (answer.sure or not verdict.sentences):
            return Verdict(meant, () if meant else self._legal(offered), answer.sentences)
        if answer.sure == "no" or not offered or (verdict.sure and meant in (None, verdict.sure)):
            return verdict
        # "Yes. Also the green cat": what was offered may be half of the move.
        likely = self._together([self.reader.sentence(meant), *others] if meant else message)
        return Verdict(None, likely or self._legal(offered), (*answer.sentences, *others))

    def _answer(self, lines: Sequence[Line]) -> Verdict:
        context = self.context
        book = answers_to_question(len(context.offered))
        reader = Reader(context.answers or (OFFER_TO_SHARE if context.offers_to_share else book))
        unmarked = (replace(line, notation=None) for line in lines)
        return weigh(list(message_in(unmarked, reader, context.writer)), reader.book, Choice)

    def _meant_by(self, answer: str | None) -> str | None:
        offered = self.context.offered
        if answer == "yes" and offered:
            return offered[0] if len(offered) == 1 else None
        return offered[LETTERS.index(answer)] if answer and answer in LETTERS else answer

    def _leaning(self, verdict: Verdict, named: Sequence[Sentence]) -> tuple[Choice, ...]:
        """What to ask about, where the words make sense only beside the moves on offer."""
        offered, first = [self.reader.sentence(move) for move in self.context.offered], named[0]
        if first.joins_on or first.has(Use.MORE):  # "Yes, and the green cat"
            return next(filter(None, (self._together([move, *named]) for move in offered)), ())
        if verdict.sure and verdict.sure not in self.context.offered and offered[1:]:
            # A bare "2" may be a move, or stand for the second on offer.
            by_place = {str(place): move.text for place, move in enumerate(offered, start=1)}
            listed = by_place.get(first.text.strip("(.)"))
            return self._legal([listed, verdict.sure]) if listed else ()
        if verdict.sure or verdict.likely or first.has(Use.NEGATION):
            return ()
        # "On M51" amends a single move, and picks among several.
        if not offered[1:]:
            amended = self.reader.sentence(f"{offered[0].text}, actually {first.text}")
            return self._together([amended])
        pieces = {word.term for word in first.words if word.is_piece}
        return self._legal(move.text for move in offered if pieces <= set(move.terms))

    def _together(self, sentences: Sequence[Sentence]) -> tuple[Choice, ...]:
        doubted = [replace(each, is_doubtful=True, notation=None) for each in sentences]
        return weigh(doubted, self.reader.book, self.check).likely

    def _legal(self, moves: Iterable[str]) -> tuple[Choice, ...]:
        return tuple(filter(None, map(self.check, moves)))


def _without_no(sentence: Sentence) -> Sentence:
    """The "no" of "No, 8" answers our question, and denies nothing."""
    is_correction = [word.text for word in sentence.words[:2]] == ["no", ","]
    is_correction &= sentence.names_piece
    return replace(sentence, words=sentence.words[2:]) if is_correction else sentence
