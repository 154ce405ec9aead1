"""Reading records from a file of any size, one at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import click

from engine.decoding import detect_encoding

LONGEST_RECORD = 8_000_000
"""In characters. Most of a long record is its deck."""

_CHUNK_BYTES = 2**20
# Longer than any word or escape of JSON, so that the window never ends inside a record's last one.
_MARGIN = 100
_BETWEEN_RECORDS = re.compile(r"[\s\ufeff]*")  # Files joined end to end keep each one's BOM.


def records_in(file: BinaryIO) -> Iterator[tuple[int, Any]]:
    """Each JSON value, with the line on which it starts."""
    window = _Window(_chunks(file))
    while window.skip_gap():
        line = window.line
        yield line, window.take_value()


class _Window:
    """As much of the text as the longest record takes. `line` and `column` say where it begins."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks, self._text, self._at = chunks, "", 0
        self.line = self.column = 1

    def skip_gap(self) -> bool:
        """Says whether anything follows it."""
        while True:
            self._fill()
            gap = _BETWEEN_RECORDS.match(self._text, self._at)
            if not (gap and gap[0]):
                return self._at < len(self._text)
            self._move_to(gap.end())

    def take_value(self) -> Any:
        try:
            value, end = json.JSONDecoder().raw_decode(self._text, self._at)
        except json.JSONDecodeError as error:
            self._check_length(len(self._text) if "Unterminated" in error.msg else error.pos)
            self._move_to(error.pos)
            where = f"line {self.line}, column {self.column}"
            raise click.ClickException(f"The file is not JSON ({where}): {error.msg}.") from error
        except (RecursionError, ValueError) as error:
            raise click.ClickException(
                f"The value on line {self.line} is nested too deeply or holds too long a number."
            ) from error
        self._check_length(end)
        self._move_to(end)
        return value

    def _check_length(self, end: int) -> None:
        if end - self._at > LONGEST_RECORD:
            raise click.ClickException(
                f"The value on line {self.line} is longer than any record: "
                f"the limit is {LONGEST_RECORD:,} characters."
            )

    def _fill(self) -> None:
        while len(self._text) - self._at < LONGEST_RECORD + _MARGIN:
            if (chunk := next(self._chunks, None)) is None:
                return
            self._text, self._at = self._text[self._at :] + chunk, 0

    def _move_to(self, end: int) -> None:
        passed, self._at = self._text[self._at : end], end
        self.line += passed.count("\n")
        _, line_break, rest = passed.rpartition("\n")
        self.column = len(rest) + (1 if line_break else self.column)


def _chunks(file: BinaryIO) -> Iterator[str]:
    # To the end of a line, since half a character would look like another encoding.
    data, before = file.read(_CHUNK_BYTES) + file.readline(4 * LONGEST_RECORD), 0
    if b"\0" in data:  # UTF-16 or UTF-32, where that may have stopped inside a character
        data += file.read(-len(data) % 4)
    encoding = detect_encoding(data).replace("ascii", "utf-8")  # the rest may not be ASCII
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        while data:
            yield decoder.decode(data)
            before, data = before + len(data), file.read(_CHUNK_BYTES)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        byte = before + len(data) - len(error.object) + error.start
        raise click.ClickException(
            f"The file is not readable text (byte {byte}). Save it as UTF-8."
        ) from error
