"""Undoing what keyboards and mail programs do to the letters that a player typed."""

import re
import unicodedata

_WIDE_OR_NARROW = re.compile("[\uff01-\uff9f]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_UNSHOWABLE = re.compile(r"[\x00\ud800-\udfff]")


def normalize(text: str) -> str:
    """Ordinary letter widths, single spaces and nothing invisible.

    NFKC on the whole text would go too far: it reads `2²d` as 22 days.
    """
    if not text.isascii():
        text = _WIDE_OR_NARROW.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
        text = _INVISIBLE.sub("", text)
    return " ".join(text.split())


def clip(text: str, length: int = 80) -> str:
    """As much of the text as is worth showing back to its writer."""
    text = _UNSHOWABLE.sub("\ufffd", text.strip())
    return text if len(text) <= length else text[: length - 1] + "…"
