"""Reading all the newly written lines of a reply."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from service.commands.broken_lines import continues_sentence, unwrap
from service.commands.line import AnyGame, read_command, strip_courtesies
from service.commands.near_misses import Legality, likeliest, nearest_miss, unreadable_move
from service.commands.values import Command, NearMiss, Reply
from service.text.normalize import normalize

MOST_COMMANDS = 10

_NUMBERS = re.compile(r"[0-9]{1,9}(?:,? [0-9]{1,9})?")


def understand(
    parts: Iterable[Sequence[str]],
    game: AnyGame | None,
    bare: str | None,
    is_legal: Legality | None = None,
) -> Reply:
    """The commands of the first part that holds any, or else the nearest miss of them all.

    Blank lines should be left in: nothing is joined across one. `bare` is the verb that a number
    on the first line stands for. Beside commands there is a miss only if a line set out to be a
    move and no move was read.
    """
    failed_moves: list[NearMiss] = []
    written: list[str] = []
    for part in parts:
        lines = [line.strip() if normalize(line) else "" for line in part]
        readings = list(_read(lines, game, bare))
        commands = [each for each in readings if isinstance(each, Command)]
        misses = [each for each in readings if isinstance(each, NearMiss)]
        if commands:
            has_move = any(command.verb == "move" for command in commands)
            return Reply(distinct(commands, game), None if has_move else likeliest(misses))
        failed_moves += misses
        written += filter(None, lines)
    return Reply(miss=likeliest(failed_moves) or nearest_miss(written, game, is_legal))


def _read(lines: list[str], game: AnyGame | None, bare: str | None) -> Iterator[Command | NearMiss]:
    """Each command, and each line that fails to be a move."""
    texts = with_bare_verb(lines, bare)
    prose = ""
    for span in unwrap(texts, game):
        line, text = " ".join(lines[span]), " ".join(texts[span])
        command = read_command(text, game)
        if command and (command.verb == "move" or not continues_sentence(line, prose)):
            yield replace(command, line=line)
            prose = ""
            continue
        if not command and (miss := unreadable_move(line, text, game)):
            yield miss
        prose = line


def with_bare_verb(lines: list[str], bare: str | None) -> list[str]:
    first = next((index for index, line in enumerate(lines) if line), None)
    if (
        not bare
        or first is None
        or not _NUMBERS.fullmatch(numbers := strip_courtesies(lines[first]))
    ):
        return lines
    return [*lines[:first], f"{bare} {numbers.replace(',', '')}", *lines[first + 1 :]]


def distinct(commands: Sequence[Command], game: AnyGame | None) -> tuple[Command, ...]:
    """In order and without repeats. Moves are the last to be cut, lest one of two be played."""
    kept: list[int] = []
    meanings: list[object] = []
    for index in sorted(range(len(commands)), key=lambda index: commands[index].verb != "move"):
        meaning = _meaning(commands[index], game)
        if meaning not in meanings:
            meanings.append(meaning)
            kept.append(index)
        if len(kept) == MOST_COMMANDS:
            break
    return tuple(commands[index] for index in sorted(kept))


def _meaning(command: Command, game: AnyGame | None) -> object:
    if game and command.verb in ("move", "try"):
        return command.verb, game.parse(command.text)
    return command.verb, command.text.casefold()
