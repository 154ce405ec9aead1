"""Reading a table from a file as spreadsheets really save it."""

import csv
import io
import unicodedata
from collections.abc import Callable
from itertools import count

from engine.decoding import detect_encoding
from engine.errors import BadDeck

Row = tuple[int, list[str]]

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ",;\t|"


def decode(file: bytes) -> tuple[str, str]:
    """The text and its encoding."""
    if file.startswith(_WORKBOOKS):
        raise BadDeck("This file is a workbook. Save the sheet as CSV.")
    encoding = detect_encoding(file)
    try:
        return file.decode(encoding), encoding
    except UnicodeDecodeError as error:
        row = file.count(b"\n", 0, error.start) + 1
        raise BadDeck(f"Row {row} is not readable text. Save the sheet as CSV UTF-8.") from error


def table(text: str, known: Callable[[str], bool]) -> list[Row]:
    """The header and the filled rows below it, numbered as a spreadsheet shows them.

    The header is the row with the most `known` headings, under whichever delimiter gives most.
    """

    def headings(row: Row) -> int:
        return sum(map(known, row[1]))

    tables = {}
    for delimiter in _DELIMITERS:
        if rows := _rows(text, delimiter):
            tables[delimiter] = rows[rows.index(max(rows, key=headings)) :]
    if not tables:
        raise BadDeck("The file is empty.")
    delimiter = max(tables, key=lambda delimiter: headings(tables[delimiter][0]))
    _check_quotes(text, delimiter)
    return tables[delimiter]


def _rows(text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [[_clean_cell(cell) for cell in cells] for cells in reader]
    except csv.Error as error:
        raise BadDeck(f"Row {reader.line_num} is not CSV: {error}.") from error
    return [(number, cells) for number, cells in enumerate(rows, start=1) if any(cells)]


def _check_quotes(text: str, delimiter: str) -> None:
    """A quote that is left open would silently swallow the rows below it."""
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    for row in count(1):
        first_line = reader.line_num + 1
        try:
            next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if reader.line_num > first_line:
                raise BadDeck(f"Row {row} opens a quote and does not close it.") from error


def _clean_cell(cell: str) -> str:
    """One line, without invisible characters, except the joiner that some emoji need."""
    if not cell.isprintable():
        cell = "".join(c for c in cell if c.isprintable() or c.isspace() or c == "\u200d")
    return unicodedata.normalize("NFC", " ".join(cell.split()))
