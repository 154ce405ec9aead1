"""A line of a mail, and whether it is new, quoted or part of a signature."""

import re
from enum import Enum, auto
from typing import NamedTuple

from service.mail.parse.characters import clean_line, fold_full_width


class Role(Enum):
    NEW = auto()
    QUOTE = auto()
    """Marked as quoted, so the writer may go on below it."""
    INTRODUCTION = auto()
    """An attribution, a banner or a header block."""
    HISTORY = auto()
    """Earlier mail without quote marks. Its end cannot be found, so it runs to the mail's end."""
    BOXED = auto()
    """In HTML, below a rule or beside a bar. That is history, unless it is a gateway's warning."""
    SIGNATURE = auto()
    BOILERPLATE = auto()
    """Added by a program: a gateway's warning or footer, a signature mark, an advertisement."""
    DOUBTFUL = auto()
    """Perhaps typed, and perhaps a signature or the overflow of the line above."""


class Line(NamedTuple):
    text: str
    role: Role


_QUOTE_MARKS = re.compile(r"[>＞|│][>＞|│ ]*")


def read_line(text: str, role: Role = Role.NEW) -> Line:
    """Cleans the text, and removes its quote marks."""
    text = fold_full_width(clean_line(text))
    if marks := _QUOTE_MARKS.match(text):
        return Line(text[marks.end() :], Role.QUOTE if role is Role.NEW else role)
    return Line(text, role)


def plain_lines(text: str) -> list[Line]:
    # Not `splitlines`: a form feed or U+2028 in a quote would start a line without a mark.
    return [read_line(each) for each in text.split("\n")]


def ends_sentence(text: str) -> bool:
    return text.endswith(tuple(".!?:)。！？"))


def words(text: str) -> str:
    """Only the words, in lower case, so that a plain line and an HTML line can be compared."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
