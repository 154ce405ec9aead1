"""The table as a mail shows it. Every turn sends one, so cells are joined here, not in Jinja."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from math import ceil

from markupsafe import Markup

from engine.ghoul.lines import GHOUL_LENGTH
from engine.ghoul.tiles import MINI, face
from templates.games.ghoul.sheet import Sheet, places, reach

# How many columns fit in 60 characters, and how many on a screen 360 pixels wide.
_TEXT_COLUMNS = 14
_HTML_COLUMNS = 18
# In a wider panel a cell has room for two letters across, so its plus goes below them.
_PICTURED_COLUMNS = 13
# Neighbouring panels share enough columns for every line to be whole in one of them.
_OVERLAP = GHOUL_LENGTH - 1

_FILLS = {"R": "#ff8585", "G": "#7fdc8c", "B": "#86c1ff", "P": "#d0a2ff", "O": "#ffa143"}
_GLYPHS = {"S": "💀", "M": "🌙", "E": "👁️", "C": "🐈", "W": "🕸️"}
_EMPTY = "<td>·</td>"


def panels(board: Collection[str], widest: int) -> list[Sheet]:
    """The table with a margin of free cells, cut into parts from left to right if it is wide."""
    filled = places(board)
    columns = reach([column for _, column in filled], margin=1)
    count = max(1, ceil((len(columns) - _OVERLAP) / (widest - _OVERLAP)))
    stride = ceil((len(columns) - _OVERLAP) / count)
    parts = (columns[part * stride :][: stride + _OVERLAP] for part in range(count))
    return [
        Sheet.of(part, reach([row for row, column in filled if column in part], margin=1))
        for part in parts
    ]


def text_panels(board: Mapping[str, str], marked: Collection[str]) -> list[str]:
    shown = {cell: f"{'*' if cell in marked else ' '}{tile:3}" for cell, tile in board.items()}
    return ["\n".join(_text_lines(sheet, shown)) for sheet in panels(board, _TEXT_COLUMNS)]


def _text_lines(sheet: Sheet, shown: Mapping[str, str]) -> Iterable[str]:
    yield ("    " + "".join(f" {column:3}" for column in sheet.columns)).rstrip()
    for row in sheet.rows:
        cells = "".join(shown.get(column + row, " .  ") for column in sheet.columns)
        yield f"  {row:>2}{cells}".rstrip()


def html_panels(board: Mapping[str, str], marked: Collection[str]) -> list[tuple[int, Markup]]:
    """For each panel, how many columns it has, and its rows."""
    return [
        (len(sheet.columns), Markup("\n".join(_html_rows(sheet, board, marked))))
        for sheet in panels(board, _HTML_COLUMNS)
    ]


def _html_rows(sheet: Sheet, board: Mapping[str, str], marked: Collection[str]) -> Iterable[str]:
    pictured = len(sheet.columns) <= _PICTURED_COLUMNS
    shown = {cell: _html_cell(tile, cell in marked, pictured) for cell, tile in board.items()}
    letters = "".join(f"<th>{column}</th>" for column in sheet.columns)
    yield f"<tr><td></td>{letters}</tr>"
    for row in sheet.rows:
        cells = "".join(shown.get(column + row, _EMPTY) for column in sheet.columns)
        yield f'<tr align="center"><th height="{32 if pictured else 24}">{row}</th>{cells}</tr>'


def html_tiles(tiles: Iterable[str]) -> Markup:
    return Markup("".join(_html_cell(tile, marked=False, pictured=True) for tile in tiles))


@cache
def _html_cell(tile: str, marked: bool, pictured: bool) -> str:
    if pictured:
        label = f"{_GLYPHS[tile[1]]}<br>{tile}"
    else:
        label = f"{face(tile)}<br>{MINI}" if tile.endswith(MINI) else tile
    fill = f'bgcolor="{_FILLS[tile[0]]}"'
    if marked:
        return f'<td {fill} style="border:2px solid #241b35"><b>{label}</b></td>'
    return f"<td {fill}>{label}</td>"
