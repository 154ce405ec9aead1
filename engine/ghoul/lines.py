"""Which tiles make a line, and what a line is worth."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache

from engine.ghoul.tiles import BIT, COLOURS, MINI, SYMBOLS, TILES, Tile, TileSet, face, tile_set

GHOUL_LENGTH = 5
GHOUL_POINTS = 10
MINIS_FOR_BONUS = 3
MINI_POINTS = 1
LONE_OPENING_POINTS = 1

_MINIS = tile_set(tile for tile in TILES if tile.endswith(MINI))
_ONE_COLOUR = [tile_set(tile for tile in TILES if tile[0] == colour) for colour in COLOURS]
_FAMILIES = [[colour + symbol for symbol in SYMBOLS] for colour in COLOURS] + [
    [colour + symbol for colour in COLOURS] for symbol in SYMBOLS
]


class Reading(StrEnum):
    """The ways to read the published rule on tiles added "to either side" of a line."""

    LINES = "lines"
    ENDS = "ends"
    NEW = "new"

    def counts_old_tiles(self, both_ends_new: bool) -> bool:
        return self is Reading.LINES or (self is Reading.ENDS and not both_ends_new)


def length_points(length: int, counted: int) -> int:
    return GHOUL_POINTS if length == GHOUL_LENGTH else counted


def mini_bonus(line: TileSet) -> int:
    has_minis = (line & _MINIS).bit_count() >= MINIS_FOR_BONUS
    return MINI_POINTS if has_minis and any(line & each == line for each in _ONE_COLOUR) else 0


@cache
def worth(line: TileSet, counted: int) -> int:
    """The points for a valid line of which `counted` tiles score. One tile is no line."""
    length = line.bit_count()
    return length_points(length, counted) + mini_bonus(line) if length > 1 else 0


def longest_run(hand: Sequence[Tile]) -> int:
    faces = {face(tile) for tile in hand}
    return max(len(faces.intersection(family)) for family in _FAMILIES)


def _lines_of(family: Sequence[str]) -> Iterator[tuple[TileSet, TileSet]]:
    """Each choice of at most one copy of each face, with both copies of the faces left out."""
    if not family:
        yield 0, 0
        return
    plain, mini = BIT[family[0]], BIT[family[0] + MINI]
    for line, missing in _lines_of(family[1:]):
        yield line, missing | plain | mini
        yield line | plain, missing
        yield line | mini, missing


def _joiners() -> dict[TileSet, TileSet]:
    joiners: dict[TileSet, TileSet] = {}
    for family in _FAMILIES:
        for line, missing in _lines_of(family):
            joiners[line] = joiners.get(line, 0) | missing
    return joiners


JOINERS = _joiners()
"""Every set of tiles that may lie in an unbroken stretch, with the tiles that may join it."""
