"""Moves to show as examples. The engine finds and scores them, so none can be wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from engine import Choice, Json
from engine.ghoul.grid import board_of
from engine.ghoul.legality import check_placement
from engine.ghoul.lines import Reading
from engine.ghoul.moves import openings, plays
from engine.ghoul.scoring import scored


@dataclass(frozen=True)
class Example:
    tiles: list[str]
    cells: list[str]

    @classmethod
    def of(cls, move: str) -> "Example":
        words = move.split()
        return cls(words[1::2], words[2::2])


def examples(view: Json, seat: int) -> Mapping[int, Example]:
    """By number of tiles, a legal play: an opening, or plays of one and two where there are any.

    Each is the lowest-scoring of its length, so that it gives nothing away.
    """
    board, hand = tuple(view["board"].items()), tuple(view["hands"][seat])
    return _examples(board, hand, Reading(view["scoring"]))


@lru_cache(maxsize=16)  # Both parts of a mail ask, and the search is most of their cost.
def _examples(
    board: tuple[tuple[str, str], ...], hand: tuple[str, ...], reading: Reading
) -> Mapping[int, Example]:
    if not board:
        opening = Example.of(min(openings(hand), key=_points).move)
        return {len(opening.tiles): opening}
    choices = plays(board_of(dict(board)), hand, reading)
    found = {}
    for length in (1, 2):
        if fitting := [choice for choice in choices if choice.move.count(" ") == 2 * length]:
            found[length] = Example.of(min(fitting, key=_points).move)
    return found


@dataclass(frozen=True)
class Picture:
    """A table just after a play. `new` are its cells, unless they are all that there is."""

    board: dict[str, str]
    new: list[str]
    points: int


def picture(old: str, new: str) -> Picture:
    """Both are written as tiles and their cells: `RS M50 RM N50`."""
    before, laid = _by_cell(old), _by_cell(new)
    check_placement(board_of(before), board_of(laid))
    choice = scored(board_of(before), board_of(laid), Reading.LINES)
    return Picture(before | laid, list(laid) if before else [], _points(choice))


def _by_cell(pairs: str) -> dict[str, str]:
    words = pairs.split()
    return dict(zip(words[1::2], words[::2], strict=True))


def _points(choice: Choice) -> int:
    return choice.points or 0
