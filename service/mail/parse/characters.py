"""Cleans a line of text without changing what its writer saw.

NFKC is no use here: it would turn `5²` into `52`, and so one move into another.
"""

import re

UNREADABLE = "\ufffd"
"""Replaces whatever cannot be read. No command contains it, so its line is never played."""

_WIDE = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_WIDE_LETTERS = {wide: code for wide, code in _WIDE.items() if chr(code).isalnum()}
_WIDE_PUNCTUATION = _WIDE | {ord("。"): ord("."), ord("、"): ord(",")}

_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202c\u2060\u2066-\u2069\ufeff]"
)
# Joiners are part of the spelling of emoji and Persian, but mean nothing beside ASCII.
_NEEDLESS_JOINER = re.compile(r"(?<![^ -~])[\u200c\u200d]|[\u200c\u200d](?![^ -~])")
# Control characters, lone surrogates, and the overrides that show text in another order.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff]")
_DASH_IN_NUMBER = re.compile(r"(?<=[0-9])[\u2010-\u2015\u2212ー](?=[0-9])")
_MAY_FOLD = re.compile(r"[\uff01-\uff5e。、\u2010-\u2015\u2212ー]")
_PHOTO_PLACEHOLDER = "\ufffc"


def clean_line(text: str) -> str:
    """One line, with single plain spaces and nothing that a database or a header would refuse."""
    if not text.isascii():
        text = _NEEDLESS_JOINER.sub("", _INVISIBLE.sub("", text))
        text = text.replace(_PHOTO_PLACEHOLDER, " ")
    text = " ".join(text.split())
    return text if text.isprintable() else _UNSAFE.sub(UNREADABLE, text.strip("\0 "))


def fold_full_width(line: str) -> str:
    """Folds full-width letters and digits; punctuation too, unless it belongs to Japanese prose."""
    if line.isascii() or not _MAY_FOLD.search(line):
        return line
    line = line.translate(_WIDE_LETTERS)
    folded = _DASH_IN_NUMBER.sub("-", line.translate(_WIDE_PUNCTUATION))
    return folded if folded.isascii() else line
