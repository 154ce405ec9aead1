"""A line of a mail, and whose words it holds."""

import re
from enum import Enum, auto
from typing import NamedTuple

from service.mail.parse.characters import clean_line, narrow


class Role(Enum):
    FRESH = auto()
    QUOTE = auto()
    """Marked as quoted, so the writer may go on below it."""
    INTRODUCTION = auto()
    """An attribution, a banner or a header block."""
    HISTORY = auto()
    """Earlier mail without marks. Nobody can tell where it ends, so it runs to the end."""
    SIGNATURE = auto()


class Line(NamedTuple):
    text: str
    role: Role


_QUOTE_MARKS = re.compile(r"[>＞|│][>＞|│ ]*")


def line_of(text: str, role: Role = Role.FRESH) -> Line:
    """Tidies the text, and takes its quote marks off."""
    text = narrow(clean_line(text))
    if marks := _QUOTE_MARKS.match(text):
        return Line(text[marks.end() :], Role.QUOTE if role is Role.FRESH else role)
    return Line(text, role)


def plain_lines(text: str) -> list[Line]:
    # Not `splitlines`: a form feed or U+2028 in a quote would start a line without a mark.
    return [line_of(each) for each in text.split("\n")]


def words(text: str) -> str:
    """What is left of a line in both the plain and the HTML form of a mail."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))
