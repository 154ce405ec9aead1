"""The table as a mail shows it. Every turn sends one, so cells are joined here, not in Jinja."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from math import ceil

from markupsafe import Markup

from engine.ghoul.grid import board_of, name_of
from engine.ghoul.lines import GHOUL_LENGTH
from engine.ghoul.survey import Survey
from engine.ghoul.tiles import MINI, face, tile_set
from templates.games.ghoul.sheet import Sheet, places, reach

# How many columns fit in 60 characters, and how many on a screen 360 pixels wide.
_TEXT_COLUMNS = 14
_HTML_COLUMNS = 18
# In a wider panel a cell has room for two letters across, so its plus goes below them.
_PICTURED_COLUMNS = 15
# The pixels that the rows share, so that the table and a hand fit on the first screen of a phone.
_HEIGHT = 380
_ROW_HEIGHTS = range(26, 35)
_MARGIN_HEIGHT = 18
# Neighbouring panels share enough columns for every line to be whole in one of them.
_OVERLAP = GHOUL_LENGTH - 1

_FILLS = {"R": "#c81e45", "G": "#1b7f3b", "B": "#1769c9", "P": "#9b3fcb", "O": "#bd5600"}
# Some phones draw the web in dark grey, so it gets a pale ground.
_WEB = '<span style="background:#efe9fb;color:#241b35;border-radius:50%">🕸️</span>'
_GLYPHS = {"S": "💀", "M": "🌙", "E": "👁️", "C": "🐈", "W": _WEB}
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


def open_cells(board: Mapping[str, str], hand: Sequence[str]) -> list[str]:
    """Where one of these tiles can go."""
    fits = Survey(board_of(board)).fits
    return [name_of(cell) for cell, fitting in fits.items() if fitting & tile_set(hand)]


def text_panels(
    board: Mapping[str, str], marked: Collection[str], hand: Sequence[str] = ()
) -> list[str]:
    shown = {cell: f"{'*' if cell in marked else ' '}{tile:3}" for cell, tile in board.items()}
    shown |= {cell: f"{cell:>4}" for cell in open_cells(board, hand)}
    return ["\n".join(_text_lines(sheet, shown)) for sheet in panels(board, _TEXT_COLUMNS)]


def _text_lines(sheet: Sheet, shown: Mapping[str, str]) -> Iterable[str]:
    yield ("    " + "".join(f" {column:3}" for column in sheet.columns)).rstrip()
    for row in sheet.rows:
        cells = "".join(shown.get(column + row, " .  ") for column in sheet.columns)
        yield f"  {row:>2}{cells}".rstrip()


def html_panels(
    board: Mapping[str, str], marked: Collection[str], hand: Sequence[str] = ()
) -> list[tuple[int, Markup]]:
    """For each panel, how many columns it has, and its rows."""
    named = open_cells(board, hand)
    return [
        (len(sheet.columns), Markup("\n".join(_html_rows(sheet, board, marked, named))))
        for sheet in panels(board, _HTML_COLUMNS)
    ]


def _html_rows(
    sheet: Sheet, board: Mapping[str, str], marked: Collection[str], named: Iterable[str]
) -> Iterable[str]:
    pictured = len(sheet.columns) <= _PICTURED_COLUMNS
    shown = {cell: _html_cell(tile, cell in marked, pictured) for cell, tile in board.items()}
    shown |= {cell: f'<td bgcolor="#43365f" style="color:#ffe2a8">{cell}</td>' for cell in named}
    height = min(max(_HEIGHT // len(sheet.rows), _ROW_HEIGHTS[0]), _ROW_HEIGHTS[-1])
    letters = "".join(f"<th>{column}</th>" for column in sheet.columns)
    yield f"<tr><td></td>{letters}</tr>"
    for row in sheet.rows:
        cells = "".join(shown.get(column + row, _EMPTY) for column in sheet.columns)
        tall = _MARGIN_HEIGHT if row in (sheet.rows[0], sheet.rows[-1]) else height
        yield f'<tr align="center"><th height="{tall}">{row}</th>{cells}</tr>'


def html_tiles(tiles: Iterable[str]) -> Markup:
    return Markup("".join(_html_cell(tile, marked=False, pictured=True) for tile in tiles))


@cache
def _html_cell(tile: str, marked: bool, pictured: bool) -> str:
    if pictured:
        label = f"{_GLYPHS[tile[1]]}<br>{tile}"
    else:
        label = f"{face(tile)}<br>{MINI}" if tile.endswith(MINI) else tile
    opening = f'<td bgcolor="{_FILLS[tile[0]]}" style="color:#fff;border-radius:4px'
    if marked:
        return f'{opening};border:2px solid #ffd24a"><b>{label}</b></td>'
    return f'{opening}">{label}</td>'
