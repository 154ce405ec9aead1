"""The part of the endless grid that is worth drawing."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from engine import Json
from engine.ghoul.grid import CENTRE, DOWN, cell_named, name_of

# Two corners, so that a young table has room around it.
_ALWAYS_SHOWN = ("K49", "O51")
# Every odd span up to this one has a rule in table.css.
_LARGEST_SPAN = 19


@dataclass(frozen=True)
class Sheet:
    """Column letters and row numbers. A cell's name is one of each, joined."""

    columns: list[str]
    rows: list[str]

    @classmethod
    def of(cls, columns: range, rows: range) -> "Sheet":
        return cls([name_of(column).rstrip("0") for column in columns], [str(row) for row in rows])


def places(cells: Iterable[str]) -> list[tuple[int, int]]:
    """The row and column of each cell. With none, those of the cell that the opening covers."""
    return [divmod(cell, DOWN) for cell in map(cell_named, cells)] or [divmod(CENTRE, DOWN)]


def reach(numbers: Collection[int], margin: int) -> range:
    return range(min(numbers) - margin, max(numbers) + margin + 1)


def sheet_around(cells: Iterable[str], margin: int) -> Sheet:
    rows, columns = zip(*places(cells), strict=True)
    return Sheet.of(reach(columns, margin), reach(rows, margin))


def web_sheet(board: Iterable[str], playable: Iterable[str]) -> tuple[Sheet, int, int]:
    """The sheet, and the odd numbers of columns and rows that should fit on the screen.

    The sheet has room for every play, so that no cell moves from under the player's thumb. The
    numbers go by the board alone, so that tiles keep their size when the turn passes.
    """
    laid = sheet_around([*board, *_ALWAYS_SHOWN], margin=1)
    across, down = (min(len(each) | 1, _LARGEST_SPAN) for each in (laid.columns, laid.rows))
    corners = (laid.columns[end] + laid.rows[end] for end in (0, -1))
    return sheet_around([*corners, *playable], margin=0), across, down


def last_laid(view: Json) -> dict[str, int]:
    """By cell, the seat that filled it in its latest turn."""
    return {cell: seat for seat, cells in enumerate(view["last_plays"]) for cell in cells}
