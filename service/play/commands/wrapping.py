"""Lines that a mail program broke in two: half a move is no move, half a sentence no command."""

from collections.abc import Sequence
from itertools import pairwise

from service.play.commands.line import (
    AnyGame,
    attempted_move,
    essence,
    game_verb,
    is_move,
    read_command,
)

MOST_CONTINUATIONS = 4

_WRAP_COLUMNS = range(60, 100)
_SENTENCE_ENDS = tuple(".!?:)。！？：")


def unwrap(line: str, following: Sequence[str], game: AnyGame) -> tuple[str, int]:
    """A line that opens a move, joined to the lines that continue it, and how many those are.

    If the last of them goes on with the move but is garbled, the result does not parse,
    so that the player is asked again.
    """
    lines = [line, *following]
    taken = 0
    for count, (previous, part) in enumerate(pairwise(lines), start=1):
        if _stands_alone(part, previous, line, game):
            break
        head = " ".join(lines[:count])
        is_adjacent = taken == count - 1
        if read_command(f"{head} {part}", game) or (
            is_adjacent and _is_garbled_rest(part, previous, head, game)
        ):
            taken = count
    return " ".join(lines[: taken + 1]), taken


def continues_sentence(line: str, previous: str) -> bool:
    """As the second line does in "... and I really do not want to" / "resign."."""
    is_open = not previous.endswith(_SENTENCE_ENDS)
    return is_open and line[0].islower() and _was_full(previous, line)


def _was_full(previous: str, line: str) -> bool:
    """Whether a mail program could have found no room for this line's first word."""
    needed = len(previous) + 1 + len(line.split()[0])
    return needed > _WRAP_COLUMNS.start and len(previous) < _WRAP_COLUMNS.stop


def _stands_alone(part: str, previous: str, line: str, game: AnyGame) -> bool:
    if not essence(part):
        return True
    command = read_command(part, game)
    if command:
        # Another verb can carry on the same move, as a plan follows a sealed card.
        first_verb = game_verb(attempted_move(line, game) or "", game)
        return command.verb != "move" or game_verb(command.text, game) == first_verb
    # Notation can hold words and names, so "Best," or "Lucy" might otherwise join a whole move.
    signs_off = _is_one_word(part) and (
        part.endswith(",") or (part[0].isupper() and not part.isupper())
    )
    return signs_off and not _was_full(previous, part) and bool(read_command(previous, game))


def _is_one_word(part: str) -> bool:
    return not any(letter.isdigit() for letter in part) and len(part.split()) == 1


def _is_garbled_rest(part: str, previous: str, joined: str, game: AnyGame) -> bool:
    if not (_was_full(previous, part) or part.isupper()):
        return False
    move = attempted_move(joined, game) or ""
    words = essence(part).split()
    openings = (" ".join(words[:count]) for count in (1, 2, 3, 4))
    heads = (move, game_verb(move, game))
    return any(is_move(f"{head} {opening}", game) for opening in openings for head in heads)
