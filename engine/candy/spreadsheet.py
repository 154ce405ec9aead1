"""Reading a table from a file as spreadsheets really save it."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable
from itertools import count

from engine.errors import BadDeck

Row = tuple[int, list[str]]

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ",;\t|"
# Accented Western letters can pass for Shift_JIS, but then as kanji stuck to Latin letters.
_JAPANESE = re.compile(r"[ぁ-ヶ]|(?<![A-Za-z])[一-鿿]{2}(?![A-Za-z])")


def decode(file: bytes) -> str:
    if file.startswith(_WORKBOOKS):
        raise BadDeck("This file is a workbook. Save the sheet as CSV.")
    try:
        return file.decode(_encoding(file))
    except UnicodeDecodeError as error:
        row = file.count(b"\n", 0, error.start) + 1
        raise BadDeck(f"Row {row} is not readable text. Save the sheet as CSV UTF-8.") from error


def _encoding(file: bytes) -> str:
    for mark, encoding in _MARKS:
        if file.startswith(mark):
            return encoding
    if file.count(0) > len(file) // 8:
        return "utf-16-le" if file[1::2].count(0) > file[::2].count(0) else "utf-16-be"
    if _decoded(file, "utf-8"):
        return "utf-8"
    return "cp932" if _JAPANESE.search(_decoded(file, "cp932")) else "cp1252"


def _decoded(file: bytes, encoding: str) -> str:
    try:
        return file.decode(encoding)
    except UnicodeDecodeError:
        return ""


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
        rows = [[_tidy(cell) for cell in cells] for cells in reader]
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


def _tidy(cell: str) -> str:
    """One line, without invisible characters, except the joiner that some emoji need."""
    if not cell.isprintable():
        cell = "".join(c for c in cell if c.isprintable() or c.isspace() or c == "\u200d")
    return unicodedata.normalize("NFC", " ".join(cell.split()))
