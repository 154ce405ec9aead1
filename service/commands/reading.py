"""Reading a reply as people write it: the one function that mail and the move box call."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from engine import Choice, Phrasebook, Refusal
from service.commands.announcements import joined_announcements
from service.commands.answers import INVITATION, asks_to_stop
from service.commands.broken_lines import continues_sentence, unwrap, was_full
from service.commands.framing import Line, is_courtesy, message_in
from service.commands.line import AnyGame, read_command, strip_courtesies
from service.commands.near_misses import likeliest, nearest_miss, unreadable_move
from service.commands.our_words import OurWords
from service.commands.question import Question
from service.commands.repeats import MOST_COMMANDS, distinct
from service.commands.sentences import Reader, Sentence, folded, tokens_of
from service.commands.take_backs import TO_A_REQUEST, asks_to_take_back, is_only_oops
from service.commands.talk import read_talk
from service.commands.values import Command, Context, NearMiss, Reply
from service.commands.weighing import Verdict, weigh
from service.commands.word_lists import BEFORE_A_NUMBER, OPEN_ENDINGS, Use
from service.text.normalize import normalize

_OPEN_ENDINGS = {word.strip() for word in OPEN_ENDINGS.split(",")}
_BEFORE_A_NUMBER = _OPEN_ENDINGS | set(BEFORE_A_NUMBER.split(", "))
_NUMBERS = re.compile(r"[0-9]{1,9}(?:,? [0-9]{1,9})?")
_PLAIN_WORD = re.compile(r"[a-z'’]+[,.!]*")
_SHORT_REMARK = 4
_TO_AN_INVITATION = ("join", "decline")


def read_reply(
    parts: Iterable[Sequence[str]], context: Context, doubtful: Sequence[str] = ()
) -> Reply:
    """The first part that holds a command or a likely move, or else the first with any text.

    Each part is the newly written lines, blank ones included, of one form of the message. The
    `doubtful` lines may or may not be the player's, so they can only lead to a question.
    """
    reading, reply = _Reading(context), Reply()
    written: Sequence[str] = ()
    for part in parts:
        found = reading.of(part)
        if found.commands or found.likely or not reply.miss:
            reply, written = found, part
        if reply.commands or reply.likely:
            break
    return reading.with_doubtful(reply, written, doubtful) if doubtful else reply


class _Reading:
    def __init__(self, context: Context) -> None:
        self.context, self.ours = context, OurWords(context.our_text)
        position, seat = context.position, context.seat
        self.game: AnyGame | None = position.game if position else None
        self.prompt = position.prompts.get(seat) if position and seat is not None else None

    @cached_property
    def reader(self) -> Reader:
        if self.context.position and self.prompt:
            position = self.context.position
            return Reader(position.game.phrasebook(position.state, self.prompt.seat))
        return Reader(INVITATION if self.context.is_invited else Phrasebook())

    def with_doubtful(self, reply: Reply, written: Sequence[str], more: Sequence[str]) -> Reply:
        """Where these lines would change the move, or supply one, it is asked about."""
        more = [line for line in more if not self.ours.may_hold(line)]
        whole = self.of([*written, "", *more])
        moves = [command.text for command in whole.commands if command.verb == "move"]
        likely = whole.likely or tuple(filter(None, map(self.check, moves)))
        others = tuple(command for command in reply.commands if command.verb != "move")
        if not likely or (moves and moves == [c.text for c in reply.commands if c.verb == "move"]):
            return reply
        return replace(reply, commands=others, miss=None, likely=likely)

    def of(self, part: Sequence[str]) -> Reply:
        written = [line.strip() if normalize(line) else "" for line in part]
        first_line = normalize(next(filter(None, written), ""))
        # A button's label is a line of our mail too, but never its first.
        label = first_line if self._is_own_answer(first_line) else None
        written = self.ours.removed_from(
            written, lambda run: normalize(" ".join(run)) == label or self._may_be_typed(run)
        )
        written = joined_announcements(written, self.game)
        commands, lines, misses = self._sort(self._with_talk_unwrapped(written))
        lines = [replace(each, is_doubtful=False) if each.text == label else each for each in lines]
        lines = list(self._rejoined(lines))
        message = list(message_in(lines, self.reader, self.context.writer))
        # "Unsubscribe" is a line of our mails too, but never their first.
        spoken = (each for each in message if not each.is_doubtful or each.text == first_line)
        stops = [each for each in spoken if asks_to_stop(each.text)]
        commands += [Command("stop", line=each.text) for each in stops[:1]]
        message = [each for each in message if not asks_to_stop(each.text)]
        verdict = self._verdict(lines, message)
        if asking := self._asking_to_take_back(message):
            commands = [each for each in commands if each.verb != "undo"]
            commands.append(Command("undo", line=asking[0].text))
            message = [each for each in message if not is_only_oops(each.text)]
        if verdict.sure:
            command = self._command(verdict.sure, verdict.sentences)
            commands.insert(_count_above(verdict.sentences[0], commands, written), command)
        used = {each.text for each in verdict.sentences} | {normalize(c.line) for c in commands}
        used -= {each.text for each in verdict.remarks}
        prose = [each for each in message if each.text not in used and not is_courtesy(each)]
        reply = Reply(
            distinct(commands, self.game),
            likely=verdict.likely,
            prose=tuple(each.text for each in prose),
            speaks_of_game=any(term.role != "link" for each in prose for term in each.terms),
            undoes_first=bool(asking) and not _names_piece_above(asking[0], message),
        )
        if verdict.sure or verdict.likely:
            return reply
        return self._with_miss(reply, misses, [line for line in written if line])

    def check(self, move: str) -> Choice | None:
        if self.context.is_invited:
            return Choice(move) if move in _TO_AN_INVITATION else None
        if not (self.context.position and self.prompt):
            return None
        try:
            return self.context.position.check(self.prompt.seat, move)
        except Refusal:
            return None

    def _asking_to_take_back(self, message: Sequence[Sentence]) -> list[Sentence]:
        """Where we have asked about a move, "take that back" is about that move."""
        if not self.game or self.context.offered or self.context.answers is TO_A_REQUEST:
            return []
        return [each for each in message if asks_to_take_back(each.text) and not each.is_doubtful]

    def _may_be_typed(self, lines: Sequence[str]) -> bool:
        """An example that is copied by itself is the player's, and so is a short "no wait"."""
        if read_command(" ".join(lines), self.game) or self._loose_try(" ".join(lines)):
            return True
        sentence = self.reader.sentence(lines[0])
        is_move = sentence.is_plain and sentence.names_piece
        takes_back = sentence.has(Use.RETRACTION) and len(sentence.words) <= _SHORT_REMARK
        return len(lines) == 1 and (is_move or takes_back or asks_to_stop(lines[0]))

    def _with_talk_unwrapped(self, written: Sequence[str]) -> list[str]:
        """Talk that a mail program wrapped goes on, until a line that could be meant for us."""
        lines: list[str] = []
        is_talk, previous = False, ""
        for line in written:
            if is_talk and line and was_full(previous, line) and not self._is_for_us(line):
                lines[-1] += f" {line}"
            else:
                lines.append(line)
                is_talk = read_talk(line) is not None
            previous = line
        return lines

    def _is_for_us(self, line: str) -> bool:
        sentence = self.reader.sentence(line)
        is_move = sentence.names_piece and sentence.is_plain
        return is_move or bool(read_command(line, self.game)) or not line[0].islower()

    def _sort(self, written: list[str]) -> tuple[list[Command], list[Line], list[NearMiss]]:
        """The commands that need no weighing, the other lines, and the moves that do not parse."""
        commands, lines, misses = [], [], []
        texts = _with_bare_verb(written, self.prompt.bare if self.prompt else None)
        previous = ""
        for span in unwrap(texts, self.game):
            line, text = " ".join(written[span]), " ".join(texts[span])
            command = read_command(text, self.game)
            if command and command.verb != "move" and continues_sentence(line, previous):
                command = None
            command = command or self._loose_try(line)
            if command and command.verb == "move":
                lines.append(Line(line, notation=command.text))
            elif command and not self._is_answer(command):
                commands.append(replace(command, line=line))
                # Below a move, these take that back too.
                lines.append(Line(normalize(line) if command.verb in ("withdraw", "undo") else ""))
            else:
                is_ours = not command and self.ours.may_hold(line)
                lines.append(Line(normalize(line), is_doubtful=is_ours))
                if (miss := unreadable_move(line, text, self.game)) and not self._is_chat(text):
                    misses.append(miss)
            previous = "" if command else line
        return commands, lines, misses

    def _is_chat(self, line: str) -> bool:
        """As "Play nicely, everyone" is, though it opens with a verb of the game."""
        rest = line.split()[1:]
        is_wordy = len(rest) > 1 and all(_PLAIN_WORD.fullmatch(word) for word in rest)
        return bool(self.prompt) and is_wordy and not self.reader.sentence(line).names_piece

    def _is_answer(self, command: Command) -> bool:
        """An answer is weighed like a move, since the next line may take it back."""
        context = self.context
        if command.verb == "yes":
            return context.has_asked or context.is_invited
        if self._is_own_answer(command.line):
            return True
        if command.verb == "undo":  # an "oops" to our question is about the move in that question
            return bool(context.offered) and is_only_oops(command.line)
        return context.is_invited and command.verb in _TO_AN_INVITATION

    def _is_own_answer(self, line: str) -> bool:
        answers = self.context.answers
        return bool(answers and strip_courtesies(line).lower() in answers.terms)

    def _loose_try(self, line: str) -> Command | None:
        opening, _, rest = normalize(line).partition(" ")
        if not self.prompt or opening.lower().rstrip(":") not in ("try", "お試し"):
            return None
        move = weigh([self.reader.sentence(rest)], self.reader.book, self.check).sure
        return Command("try", move) if move else None

    def _rejoined(self, lines: Sequence[Line]) -> Iterator[Line]:
        """With each sentence that runs over several lines on one."""
        run: list[Line] = []
        for line in (*lines, Line("")):
            if run and not (line.text and self._runs_on(run[-1], line)):
                is_doubtful = any(each.is_doubtful for each in run)
                joined = Line(" ".join(each.text for each in run), is_doubtful=is_doubtful)
                yield run[0] if len(run) == 1 else joined
                run = []
            run.append(line)

    def _runs_on(self, previous: Line, line: Line) -> bool:
        if previous.notation or not previous.text[-1:].isalnum():
            return previous.text.endswith(("、", ",")) and self._is_hedged(previous.text)
        endings = _BEFORE_A_NUMBER if line.text[0].isdigit() else _OPEN_ENDINGS
        if folded(tokens_of(previous.text))[-1] in endings and previous.text[-1].islower():
            return True
        is_lower = line.text[0].islower() and not line.notation
        return was_full(previous.text, line.text) and (is_lower or self._is_hedged(previous.text))

    def _is_hedged(self, text: str) -> bool:
        return self.reader.sentence(text).has(Use.NEGATION, Use.PAST, Use.CONDITION)

    def _verdict(self, lines: Sequence[Line], message: Sequence[Sentence]) -> Verdict:
        if self.context.has_asked:
            return Question(self.context, self.reader, self.check).verdict(lines, message)
        return weigh(message, self.reader.book, self.check)

    def _command(self, meant: str, sentences: Sequence[Sentence]) -> Command:
        line = " ".join(sentence.text for sentence in sentences)
        if meant in ("yes", "no", *_TO_AN_INVITATION):
            return Command(meant, line=line)
        return Command("move", meant, line)

    def _with_miss(self, reply: Reply, misses: Sequence[NearMiss], lines: Sequence[str]) -> Reply:
        miss = likeliest(misses)
        if miss or reply.commands:
            return replace(reply, miss=miss)
        miss = nearest_miss(lines, self.game, lambda move: bool(self.check(move)))
        mended = self.check(miss.suggestion) if miss and miss.suggestion else None
        return replace(reply, likely=(mended,)) if mended else replace(reply, miss=miss)


def _with_bare_verb(lines: list[str], bare: str | None) -> list[str]:
    """A number on the first line stands for the prompt's `bare` verb and that number."""
    first = next((index for index, line in enumerate(lines) if line), None)
    if (
        not bare
        or first is None
        or not _NUMBERS.fullmatch(numbers := strip_courtesies(lines[first]))
    ):
        return lines
    return [*lines[:first], f"{bare} {numbers.replace(',', '')}", *lines[first + 1 :]]


def _names_piece_above(sentence: Sentence, message: Sequence[Sentence]) -> bool:
    return any(each.names_piece for each in message[: message.index(sentence)])


def _count_above(sentence: Sentence, commands: Sequence[Command], written: Sequence[str]) -> int:
    """Commands are carried out in the order written: `join`, and then `invite`."""
    text = normalize(" ".join(written))
    above = text.partition(normalize(sentence.text))[0]
    return sum(normalize(command.line) in above for command in commands[:MOST_COMMANDS])
