"""Reads header values as text: encoded words and address lists."""

import email.utils
import re
from email.errors import HeaderParseError
from email.header import decode_header

from engine.decoding import decode_text
from service.inbox.incoming_mail import NamedAddress
from service.mail.parse.characters import UNREADABLE, clean_line
from service.mail.parse.message import MAX_VALUE_LENGTH, Part

_ENCODED_WORD = r"=\?[!->@-~]{1,40}\?[bBqQ]\?[ ->@-~]*\?="
# `decode_header` gets only the encoded words, because it garbles any non-ASCII text around them.
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?:\s*{_ENCODED_WORD})*")
# Some programs leave a name unquoted though it holds an address, brackets or an encoded comma.
_UNQUOTED_NAME = re.compile(
    rf"""
      "(?:[^"\\]|\\.)*"?
    | (?:^|(?<=[,;:])) (?P<name>(?:{_ENCODED_WORD}|[^"\\(<,;:])++) (?:\([^()]*\)\s*)? (?=<)
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(rf"[^@\s<>{UNREADABLE}]+@[^@\s<>{UNREADABLE}]+")
# Newer patch releases of Python drop a whole list for one faulty entry, unless told not to.
_LENIENT = {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}


def header_text(message: Part, name: str) -> str:
    """The first header of this name as one clean line, or "" if there is none."""
    return _decode_words(_decode_raw(message.get(name, "")))


def header_addresses(message: Part, name: str) -> list[NamedAddress]:
    """From all headers of this name. Entries without an address, such as groups, are skipped."""
    if name not in message:
        return []
    value = _decode_raw(", ".join(message.get_all(name, []))[:MAX_VALUE_LENGTH])
    value = _UNQUOTED_NAME.sub(lambda m: f'"{m["name"]}"' if m["name"] else m[0], value)
    try:
        entries = email.utils.getaddresses([value], **_LENIENT)
    except RecursionError:  # Comments or groups, nested hundreds deep
        return []
    cleaned = ((person, clean_line(address).lower()) for person, address in entries)
    return [
        NamedAddress(_decode_words(person), address)
        for person, address in cleaned
        if _ADDRESS.fullmatch(address)
    ]


def _decode_raw(value: str) -> str:
    """Some programs put unencoded UTF-8, Shift_JIS or ISO-2022-JP in a header."""
    if value.isascii() and "\x1b" not in value:
        return value
    return decode_text(value.encode("ascii", "surrogateescape"))


def _decode_words(value: str) -> str:
    def decode(words: re.Match[str]) -> str:
        try:
            pieces = decode_header(words[0])
        except HeaderParseError:
            return UNREADABLE
        return "".join(decode_text(data, (label or "").partition("*")[0]) for data, label in pieces)

    return clean_line(_ENCODED_WORDS.sub(decode, value))
