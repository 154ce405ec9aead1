"""Cells and their names. A cell is a number, so a step is a sum and sorting is reading order."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from string import ascii_uppercase

from engine.ghoul.tiles import Tile

Cell = int
Board = Mapping[Cell, Tile]

ACROSS = 1
DOWN = 1024
AXES = (ACROSS, DOWN)

# The names form a ring, so that ZZ lies left of A. No table is wide enough to meet itself.
_COLUMNS = (*ascii_uppercase, *(a + b for a in ascii_uppercase for b in ascii_uppercase))
_COLUMN_A = len(_COLUMNS) // 2
_OFFSETS = {name: (index + _COLUMN_A) % len(_COLUMNS) for index, name in enumerate(_COLUMNS)}


@lru_cache(maxsize=4096)
def cell_named(name: str) -> Cell:
    column = name.rstrip("0123456789")
    return int(name[len(column) :]) * DOWN + _OFFSETS[column]


@lru_cache(maxsize=4096)
def name_of(cell: Cell) -> str:
    row, offset = divmod(cell, DOWN)
    return f"{_COLUMNS[(offset - _COLUMN_A) % len(_COLUMNS)]}{row}"


def names_of(cells: Iterable[Cell]) -> list[str]:
    return list(map(name_of, cells))


def board_of(tiles_by_name: Mapping[str, Tile]) -> Board:
    return {cell_named(name): tile for name, tile in tiles_by_name.items()}


CENTRE = cell_named("M50")


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    return cell - DOWN, cell - ACROSS, cell + ACROSS, cell + DOWN


def stretch(board: Board, cell: Cell, axis: int) -> range:
    """The unbroken run of cells through `cell`."""
    first = last = cell
    while first - axis in board:
        first -= axis
    while last + axis in board:
        last += axis
    return range(first, last + axis, axis)
