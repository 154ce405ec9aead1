"""Breaking plain text into lines, in English or Japanese."""

import re

from service.text.width import columns

WIDTH = 66
"""Leaves room for quote_guard's dots and a reply's `> ` within the 72 columns of a mail program."""

_WIDE = "\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
_NEVER_STARTS_LINE = "、。，．）」』！？ー々ゃゅょっャュョッ：,.;:!?)"
# A link, a short quotation (which may be a command to copy), a word.
_UNBREAKABLE = re.compile(
    rf"""
    [ ]*
    (?: (?:https?://|mailto:)\S+
      | 「[^」]{{1,30}}」
      | [（「『]?[{_WIDE}]
      | (?: “[^”]{{1,56}}” | [^ {_WIDE}] ){{1,{WIDTH}}}
    )
    [{_NEVER_STARTS_LINE}]{{0,3}}
    """,
    re.VERBOSE,
)


def wrap(line: str) -> list[str]:
    """A line that begins with two spaces is aligned with others, and is left as it is."""
    if line.startswith("  ") or columns(line) <= WIDTH:
        return [line]
    indent = "  " if line.startswith("- ") else ""
    lines, room = [""], WIDTH
    for unit in _UNBREAKABLE.findall(line):
        room -= columns(unit)
        if room < 0 and lines[-1].strip("- "):
            lines.append(indent + unit.lstrip(" \u00a0"))
            room = WIDTH - columns(lines[-1])
        else:
            lines[-1] += unit
    return lines
