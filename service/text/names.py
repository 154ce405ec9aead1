"""Names, and other single lines of text that people type."""

import re
import unicodedata

from service.messages import refusals
from service.text.normalize import normalize

LONGEST_NAME = 40

_WORD = re.compile(r"[^\W\d_]+")
_ADDRESS = re.compile(r"\S@[\w-]+\.\w")
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def one_line(text: str) -> str:
    """Text that any database will store and that cannot break out of a line or turn it around."""
    return " ".join(
        "".join(
            " " if unicodedata.category(each) in ("Cc", "Cs") or each in _DIRECTION_MARKS else each
            for each in text
        ).split()
    )


def checked_name(text: str) -> str:
    name = one_line(text[:1000])
    if not normalize(name):
        raise refusals.NameMissing()
    if len(name) > LONGEST_NAME:
        raise refusals.NameTooLong(most=LONGEST_NAME)
    return name


def name_from(display_name: str, address: str) -> str:
    """A name for someone who was given none. It must not show their address to the table."""
    name = one_line(display_name)
    local = address.partition("@")[0]
    # Some mail programs make up a display name from the address.
    if not normalize(name) or _ADDRESS.search(normalize(name)) or name == local:
        # With its usual domain, all of `ada.king84` would be the address.
        word = _WORD.search(local)
        name = word[0].title() if word else "?"
    return name[:LONGEST_NAME].strip()
