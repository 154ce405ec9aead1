"""The empty cells around the table, and what fits on each."""

from collections.abc import Iterable

from engine.ghoul.grid import ACROSS, AXES, DOWN, Board, Cell, neighbours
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
            self.behind[axis], self.ahead[axis], self.beside[axis] = _runs(board, axis)
        row, column = self.beside[ACROSS], self.beside[DOWN]
        self.fits = {cell: JOINERS.get(line, 0) for cell, line in (row | column).items()}
        for cell in row.keys() & column.keys():
            self.fits[cell] &= JOINERS.get(row[cell], 0)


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
    line = 0
    for step in (axis, -axis):
        beside = cell + step
        while beside in board:
            line |= BIT[board[beside]]
            beside += step
    return JOINERS.get(line, 0)


def _runs(board: Board, axis: int) -> tuple[Runs, Runs, Runs]:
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
    beside = behind | ahead
    for gap in behind.keys() & ahead.keys():
        beside[gap] |= behind[gap]
    return behind, ahead, beside
