"""Reads address lists.

`email.utils.getaddresses` recurses on nested comments, and its answer to common faults, such as an
unquoted address used as a name, depends on Python's patch level.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter

from service.mail.parse.characters import LOST, clean_line
from service.mail.parse.headers import decode_words

_TOKEN = re.compile(
    r"""
      "(?P<quoted>(?:[^"\\]+|\\.)*)"?
    | \((?P<comment>(?:[^()]|\([^()]*\)){0,200})\)
    | <(?P<angled>[^<>]*)>
    | (?P<separator>[,;:])
    | (?P<word>=\?[^?\s]+\?[bBqQ]\?[^?\s]*\?=|[^"(<,;:\s]+)
    """,
    re.VERBOSE,
)
_ESCAPED = re.compile(r"\\(.)")
_ADDRESS = re.compile(rf"[^@\s<>{LOST}]+@[^@\s<>{LOST}]+")


@dataclass(frozen=True)
class Person:
    """`name` is empty if none was given. `address` is in lower case."""

    name: str
    address: str


def read_people(values: Iterable[str]) -> Iterator[Person]:
    """Entries without an address, such as the name of a group, are skipped."""
    for value in values:
        entry: dict[str, list[str]] = {}
        for token in _TOKEN.finditer(value):
            kind = str(token.lastgroup)
            if kind == "separator":
                yield from _people(entry)
                entry = {}
            else:
                text = _ESCAPED.sub(itemgetter(1), token[kind])
                entry.setdefault(kind, []).append(text)
                if kind in ("quoted", "word"):
                    entry.setdefault("name", []).append(text)
        yield from _people(entry)


def _people(entry: dict[str, list[str]]) -> Iterator[Person]:
    name = entry.get("name" if "angled" in entry else "comment", [])
    candidates = (clean_line(text).lower() for text in entry.get("angled", entry.get("word", [])))
    for index, address in enumerate(filter(_ADDRESS.fullmatch, candidates)):
        yield Person("" if index else decode_words(" ".join(name)), address)
