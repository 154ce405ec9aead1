"""Lines that a mail program broke in two: half a move is no move, half a sentence no command."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from service.commands.line import (
    AnyGame,
    attempted_move,
    game_verb,
    is_move,
    read_command,
    strip_courtesies,
)

_MOST_LINES_IN_A_MOVE = 5
_WRAP_COLUMNS = range(60, 100)
_SENTENCE_ENDS = tuple(".!?:)。！？：")
# Notation can hold words and names, so "Best," or "Lucy" might otherwise join a whole move.
_SIGN_OFF = re.compile(r"[A-Z](?:[a-z]{2,})?[.!]?|[A-Za-z][a-z]{2,},(?: [A-Z][a-z]+)?")


def unwrap(lines: Sequence[str], game: AnyGame | None) -> Iterator[slice]:
    """Each line by itself, except that the lines of one move come together.

    A line that goes on with a move but is garbled is included. The whole then does not parse,
    and the player is asked again.
    """
    has_verb = [bool(game and attempted_move(line, game)) for line in lines]
    start = 0
    while start < len(lines):
        # The verb may be on a later line, since Japanese puts it last.
        reach = slice(start, start + _MOST_LINES_IN_A_MOVE)
        count = _lines_in_move(lines[reach], game) if game and any(has_verb[reach]) else 1
        yield slice(start, start + count)
        start += count


def continues_sentence(line: str, previous: str) -> bool:
    """As the second line does in "... and I really do not want to" / "resign."."""
    is_open = not previous.endswith(_SENTENCE_ENDS)
    return is_open and line[0].islower() and was_full(previous, line)


def _lines_in_move(lines: Sequence[str], game: AnyGame) -> int:
    if not lines[0][:1].isalpha():
        return 1
    taken = 1
    for count, (previous, part) in enumerate(pairwise(lines), start=1):
        head = " ".join(lines[:count])
        if _stands_alone(part, previous, head, game):
            break
        joined = read_command(f"{head} {part}", game)
        if (joined and joined.verb in ("move", "try")) or (
            taken == count and _is_garbled_rest(part, previous, head, game)
        ):
            taken = count + 1
    return taken


def was_full(previous: str, line: str) -> bool:
    """Whether a mail program could have found no room for this line's first word."""
    needed = len(previous) + 1 + len(line.split()[0])
    return needed > _WRAP_COLUMNS.start and len(previous) < _WRAP_COLUMNS.stop


def _stands_alone(part: str, previous: str, head: str, game: AnyGame) -> bool:
    if not part[:1].isalnum():
        return True
    if command := read_command(part, game):
        # One move may hold several verbs, so only a repeat of the first begins another.
        first_verb = game_verb(attempted_move(head, game) or "", game)
        return command.verb != "move" or game_verb(command.text, game) == first_verb
    signs_off = _SIGN_OFF.fullmatch(part) and not was_full(previous, part)
    return bool(signs_off and read_command(head, game))


def _is_garbled_rest(part: str, previous: str, head: str, game: AnyGame) -> bool:
    """Whether the part begins in the game's notation, where a move might well go on."""
    move = attempted_move(head, game)
    if move is None or not (was_full(previous, part) or part.isupper()):
        return False
    so_far = game.parse(move) if is_move(move, game) else None
    words = strip_courtesies(part).split()
    trials = {
        " ".join([opening, *words[:count]])
        for opening in (move, game_verb(move, game) or "")
        for count in (1, 2, 3, 4)
    }
    return any(is_move(trial, game) and game.parse(trial) != so_far for trial in trials)
