"""The empty cells around the table, and what fits on each."""

from engine.ghoul.grid import ACROSS, AXES, DOWN, Board, Cell
from engine.ghoul.lines import JOINERS
from engine.ghoul.tiles import BIT, TileSet

Runs = dict[Cell, TileSet]


class Survey:
    """For each empty cell that touches the table, the tiles that a new one there would join."""

    def __init__(self, board: Board) -> None:
        self.behind: dict[int, Runs] = {}
        """By axis and cell, the unbroken run that ends just before the cell."""
        self.beside: dict[int, Runs] = {}
        """By axis and cell, that run together with the one that starts just after the cell."""
        for axis in AXES:
            self.behind[axis], self.beside[axis] = _runs(board, axis)
        row, column = self.beside[ACROSS], self.beside[DOWN]
        self.fits: dict[Cell, TileSet] = {
            cell: JOINERS.get(row.get(cell, 0), 0) & JOINERS.get(column.get(cell, 0), 0)
            for cell in row | column
        }

    def playable(self) -> TileSet:
        """The tiles that fit somewhere."""
        tiles = 0
        for fitting in self.fits.values():
            tiles |= fitting
        return tiles


def _runs(board: Board, axis: int) -> tuple[Runs, Runs]:
    behind: Runs = {}
    beside: Runs = {}
    for first in board:
        before = first - axis
        if before in board:
            continue
        run, after = 0, first
        while after in board:
            run |= BIT[board[after]]
            after += axis
        behind[after] = run
        beside[after] = beside.get(after, 0) | run
        beside[before] = beside.get(before, 0) | run
    return behind, beside
