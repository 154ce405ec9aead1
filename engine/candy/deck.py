"""The kids, and the CSV text that lists them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cache, lru_cache
from importlib import resources
from typing import Any

from engine.candy import spreadsheet
from engine.candy.abilities import Ability, read_ability
from engine.candy.notation import is_reserved
from engine.candy.pieces import LONGEST_STREET
from engine.candy.words import words_of
from engine.errors import BadDeck
from engine.game import Json

MOST_KIDS = 500
LARGEST_FILE = 1_000_000


@dataclass(frozen=True)
class Kid:
    name: str
    courage: int
    tie: int
    points: int
    ability: Ability | None = None
    flavour: str = ""
    name_ja: str = ""
    flavour_ja: str = ""

    @property
    def kind(self) -> str | None:
        return self.ability.kind if self.ability else None

    def names(self) -> Json:
        return {"name": self.name, "name_ja": self.name_ja or self.name}


Deck = tuple[Kid, ...]
COLUMNS = tuple(field.name for field in fields(Kid))
_REQUIRED = ("name", "courage", "tie", "points", "ability")
_HEADINGS = {column.replace("_", ""): column for column in COLUMNS} | {
    "kid": "name",
    "tienumber": "tie",
    "flavor": "flavour",
    "flavorja": "flavour_ja",
    "japanesename": "name_ja",
    "japaneseflavour": "flavour_ja",
    "japaneseflavor": "flavour_ja",
}


@cache
def standard_text() -> str:
    return resources.files("engine.candy").joinpath("standard.csv").read_text(encoding="utf-8")


@lru_cache(maxsize=32)
def deck_of(text: str, abilities: bool = True) -> Deck:
    if not abilities:
        return tuple(replace(kid, ability=None) for kid in deck_of(text))
    header, *rows = spreadsheet.table(text, known=lambda cell: _column(cell) is not None)
    columns = _columns(*header)
    kids = {number: _kid(number, cells, columns) for number, cells in rows}
    _check_distinct(kids)
    if not LONGEST_STREET <= len(kids) <= MOST_KIDS:
        raise BadDeck(f"A deck has {LONGEST_STREET} to {MOST_KIDS} kids, not {len(kids)}.")
    return tuple(kids.values())


def canonical_text(file: bytes) -> str:
    if len(file) > LARGEST_FILE:
        raise BadDeck(f"A deck's file has at most {LARGEST_FILE:,} bytes.")
    decoded, encoding = spreadsheet.decode(file)
    kids = deck_of(decoded)
    # A few words of Shift_JIS can pass for Western text, in which no Japanese name can be written.
    if encoding == "cp1252" and (garbled := [kid for kid in kids if not kid.name_ja.isascii()]):
        raise BadDeck(
            f"The name_ja of {garbled[0].name} cannot be read. Save the sheet as CSV UTF-8."
        )
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows(vars(kid).values() for kid in kids)
    return text.getvalue()


def _column(heading: str) -> str | None:
    return _HEADINGS.get(re.sub(r"[\W_]", "", _plain(heading).lower()))


def _columns(row: int, headings: list[str]) -> list[str | None]:
    columns = [_column(heading) for heading in headings]
    for column in COLUMNS:
        if columns.count(column) > 1:
            raise BadDeck(f"Row {row}, column {column}: this heading appears twice.")
    if missing := [column for column in _REQUIRED if column not in columns]:
        raise BadDeck(f"Row {row}: the header lacks these columns: {', '.join(missing)}.")
    return columns


def _kid(row: int, cells: list[str], columns: list[str | None]) -> Kid:
    if any(cells[len(columns) :]):
        raise BadDeck(
            f"Row {row}, column {len(columns) + 1}: there are more cells than headings. "
            "Put quotes round any cell that holds the delimiter."
        )
    by_column = dict(zip(columns, cells, strict=False))
    values = {}
    for column, read in _READERS.items():
        try:
            values[column] = read(by_column.get(column, ""))
        except ValueError as error:
            raise BadDeck(f"Row {row}, column {column}: {error}") from error
    return Kid(**values)


def _check_distinct(kids: dict[int, Kid]) -> None:
    rows: dict[object, int] = {}
    for row, kid in kids.items():
        for column, mark in _marks(kid):
            if (first := rows.setdefault(mark, row)) != row:
                value = getattr(kid, column)
                raise BadDeck(f"Row {row}, column {column}: {value!r} is in row {first} too.")


def _marks(kid: Kid) -> Iterator[tuple[str, object]]:
    """What must tell a kid apart. Names are compared as a move would read them."""
    yield "name", words_of(kid.name)
    if kid.name_ja:
        yield "name_ja", words_of(kid.name_ja)
    yield "tie", kid.tie


def _plain(cell: str) -> str:
    return re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell))


def _number(least: int, most: int) -> Callable[[str], int]:
    def read(cell: str) -> int:
        whole = re.fullmatch(r"'?([+-]?[0-9]{1,9})([.,]00?)?", _plain(cell))
        if not whole or not least <= int(whole[1]) <= most:
            raise ValueError(f"{cell!r} is not a whole number from {least} to {most}.")
        return int(whole[1])

    return read


def _text(cell: str, longest: int = 200) -> str:
    if len(cell) > longest:
        raise ValueError(f"the cell has {len(cell)} characters, and the most is {longest}.")
    return cell


def _name(cell: str) -> str:
    if not cell:
        raise ValueError("every kid needs a name.")
    if is_reserved(_text(cell, longest=40)):
        raise ValueError(f"{cell!r} would mean something else in a move. Choose another name.")
    return cell


_READERS: dict[str, Callable[[str], Any]] = {
    "name": _name,
    "courage": _number(1, 20),
    "tie": _number(0, 9999),
    "points": _number(-99, 99),
    "ability": lambda cell: read_ability(_plain(_text(cell))) if cell else None,
    "flavour": _text,
    "name_ja": lambda cell: cell and _name(cell),
    "flavour_ja": _text,
}
