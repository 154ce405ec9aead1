"""The table as a mail shows it. Every turn sends one, so cells are joined here, not in Jinja."""

from collections.abc import Collection, Iterable, Mapping
from math import ceil

from markupsafe import Markup

from engine.ghoul.lines import GHOUL_LENGTH
from engine.ghoul.tiles import TILES
from templates.ghoul.sheet import Sheet, places, reach

# As many as fit in 60 characters, and on a screen 360 pixels wide.
_MOST_COLUMNS = 14
# Neighbouring panels share enough columns for every line to be whole in one of them.
_OVERLAP = GHOUL_LENGTH - 1

_FILLS = {"R": "#ff8585", "G": "#7fdc8c", "B": "#86c1ff", "P": "#d0a2ff", "O": "#ffbd59"}
_GLYPHS = {"S": "💀", "M": "🌙", "E": "👁️", "C": "🐈", "W": "🕸️"}
_FACES = {tile: f"{_GLYPHS[tile[1]]}<br>{tile}" for tile in TILES}
_PLAIN = {tile: f'<td bgcolor="{_FILLS[tile[0]]}">{_FACES[tile]}</td>' for tile in TILES}
_MARKED = {
    tile: f'<td bgcolor="{_FILLS[tile[0]]}" style="border:2px solid #241b35">'
    f"<b><u>{_FACES[tile]}</u></b></td>"
    for tile in TILES
}
_EMPTY = "<td>·</td>"


def panels(board: Collection[str]) -> list[Sheet]:
    """The table with a margin of free cells, cut into parts from left to right if it is wide."""
    filled = places(board)
    columns = reach([column for _, column in filled], margin=1)
    count = max(1, ceil((len(columns) - _OVERLAP) / (_MOST_COLUMNS - _OVERLAP)))
    stride = ceil((len(columns) - _OVERLAP) / count)
    parts = (columns[part * stride :][: stride + _OVERLAP] for part in range(count))
    return [
        Sheet.of(part, reach([row for row, column in filled if column in part], margin=1))
        for part in parts
    ]


def text_panels(board: Mapping[str, str], marked: Collection[str]) -> list[str]:
    shown = {cell: f"{'*' if cell in marked else ' '}{tile:3}" for cell, tile in board.items()}
    return ["\n".join(_text_lines(sheet, shown)) for sheet in panels(board)]


def _text_lines(sheet: Sheet, shown: Mapping[str, str]) -> Iterable[str]:
    yield ("    " + "".join(f" {column:3}" for column in sheet.columns)).rstrip()
    for row in sheet.rows:
        cells = "".join(shown.get(column + row, " .  ") for column in sheet.columns)
        yield f"  {row:>2}{cells}".rstrip()


def html_panels(board: Mapping[str, str], marked: Collection[str]) -> list[tuple[int, Markup]]:
    """For each panel, how many columns it has, and its rows."""
    shown = {cell: (_MARKED if cell in marked else _PLAIN)[tile] for cell, tile in board.items()}
    return [
        (len(sheet.columns), Markup("\n".join(_html_rows(sheet, shown)))) for sheet in panels(board)
    ]


def _html_rows(sheet: Sheet, shown: Mapping[str, str]) -> Iterable[str]:
    letters = "".join(f"<th>{column}</th>" for column in sheet.columns)
    yield f"<tr><td></td>{letters}</tr>"
    for row in sheet.rows:
        cells = "".join(shown.get(column + row, _EMPTY) for column in sheet.columns)
        yield f'<tr align="center"><th height="30">{row}</th>{cells}</tr>'


def html_tiles(tiles: Iterable[str]) -> Markup:
    return Markup("".join(_PLAIN[tile] for tile in tiles))
