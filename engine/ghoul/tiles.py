"""The tiles. Each is unique, so a set of them fits in the bits of one number."""

from collections.abc import Iterable
from functools import lru_cache

Tile = str
"""A colour, a symbol and, on the copy with a mini symbol, a plus: `RS`, `OW+`."""
TileSet = int

COLOURS = "RGBPO"
SYMBOLS = "SMECW"
MINI = "+"
YELLOW = "Y"
HAND_SIZE = 5

TILES = tuple(
    colour + symbol + mini for colour in COLOURS for symbol in SYMBOLS for mini in ("", MINI)
)
BIT = {tile: 1 << index for index, tile in enumerate(TILES)}
TILE_AT_BIT = {bit: tile for tile, bit in BIT.items()}


def face(tile: Tile) -> str:
    """The colour and symbol, which the two copies share."""
    return tile[:2]


def in_order(tiles: Iterable[Tile]) -> tuple[Tile, ...]:
    return tuple(sorted(tiles, key=BIT.__getitem__))


def tile_set(tiles: Iterable[Tile]) -> TileSet:
    return sum(map(BIT.__getitem__, tiles))


@lru_cache(maxsize=4096)
def each_in(tiles: TileSet) -> tuple[TileSet, ...]:
    """The set's bits, in tile order."""
    lowest = tiles & -tiles
    return (lowest, *each_in(tiles ^ lowest)) if tiles else ()


def without(hand: Iterable[Tile], gone: Iterable[Tile]) -> tuple[Tile, ...]:
    return in_order(set(hand).difference(gone))
