"""Splits HTML into tags and text, in one pass.

A parser that builds a tree takes quadratic time on deep nesting, and Python's own does on
unfinished tags. Reading lines needs no tree.
"""

import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

# Whatever is left open runs to the end of the input, so no stretch is searched twice.
_MARKUP = re.compile(
    r"""
      <!--(?:-?>|.*?(?:--!?>|\Z))
    | <(?P<slash>/?)(?P<name>[a-z][^\s/>]*)
        (?P<attributes>(?:[^>=]+|=\s*"[^"]*"?|=\s*'[^']*'?|=)*)>?
    | <[!?/][^>]*>?
    """,
    re.I | re.S | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:\s*=\s*(?:"([^"]*)|'([^']*)|(\S*))["']?)?""")
_RAW_TEXT_ENDS = {
    name: re.compile(rf"</{name}\b[^>]*>?|\Z", re.I)
    for name in ("script", "style", "title", "textarea", "iframe", "noembed", "noframes")
}
# Python refuses to convert a number of thousands of digits.
_ENDLESS_NUMBER = re.compile(r"&#\d{10,}")


class Tag(NamedTuple):
    name: str
    opens: bool
    source: str = ""
    raw_text: str = ""
    """What an element such as `style` holds."""

    def attributes(self) -> dict[str, str]:
        found = _ATTRIBUTE.findall(self.source.lower())
        return {name: _unescape("".join(values)) for name, *values in reversed(found)}


def tokens(html: str) -> Iterator[Tag | str]:
    at = 0
    while markup := _MARKUP.search(html, at):
        if markup.start() > at:
            yield _unescape(html[at : markup.start()])
        at = markup.end()
        name = (markup["name"] or "").lower()
        if "@" in name:
            yield markup[0]  # An attribution's <address>, which the client forgot to escape.
        elif markup["slash"]:
            yield Tag(name, opens=False)
        elif name in _RAW_TEXT_ENDS and (end := _RAW_TEXT_ENDS[name].search(html, at)):
            yield Tag(name, opens=True, raw_text=html[at : end.start()])
            at = end.end()
        elif name:
            yield Tag(name, opens=True, source=markup["attributes"])
    yield _unescape(html[at:])


def _unescape(text: str) -> str:
    return unescape(_ENDLESS_NUMBER.sub("&#0", text)) if "&" in text else text
