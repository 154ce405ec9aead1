"""The empty cells around the table, and what fits on each."""

from collections.abc import Iterable

from engine.ghoul.grid import ACROSS, AXES, DOWN, Board, Cell, neighbours, stretch
from engine.ghoul.lines import JOINERS
from engine.ghoul.tiles import BIT, Tile, TileSet, tile_set

Runs = dict[Cell, TileSet]


class Survey:
    """For each empty cell that touches the table, the tiles that a new one there would join."""

    def __init__(self, board: Board) -> None:
        self.behind: dict[int, Runs] = {}
        """By axis and cell, the unbroken run that ends just before the cell."""
        self.ahead: dict[int, Runs] = {}
        """Likewise, the run that starts just after it."""
        self.beside: dict[int, Runs] = {}
        """The two together."""
        for axis in AXES:
            behind, ahead = self.behind[axis], self.ahead[axis] = _runs(board, axis)
            gaps = {cell: behind[cell] | ahead[cell] for cell in behind.keys() & ahead.keys()}
            self.beside[axis] = behind | ahead | gaps
        row, column = self.beside[ACROSS], self.beside[DOWN]
        self.fits: dict[Cell, TileSet] = {
            cell: JOINERS.get(row.get(cell, 0), 0) & JOINERS.get(column.get(cell, 0), 0)
            for cell in row | column
        }


def any_fits(board: Board, tiles: Iterable[Tile]) -> bool:
    """Whether one of `tiles` can be played. There is most often room beside the newest tile."""
    wanted = tile_set(tiles)
    return any(
        wanted & _joiners(board, cell, ACROSS) & _joiners(board, cell, DOWN)
        for taken in reversed(list(board))
        for cell in neighbours(taken)
        if cell not in board
    )


def _joiners(board: Board, cell: Cell, axis: int) -> TileSet:
    line = tile_set(board[each] for each in stretch(board, cell, axis) if each != cell)
    return JOINERS.get(line, 0)


def _runs(board: Board, axis: int) -> tuple[Runs, Runs]:
    behind: Runs = {}
    ahead: Runs = {}
    for first in board:
        before = first - axis
        if before in board:
            continue
        run, after = 0, first
        while after in board:
            run |= BIT[board[after]]
            after += axis
        behind[after] = ahead[before] = run
    return behind, ahead
