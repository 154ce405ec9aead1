"""Reads a header block in place, in one pass, however it is broken."""

import binascii
import re
from itertools import groupby

from service.mail.envelope import Rejected
from service.mail.parse.characters import clean_line
from service.mail.parse.charsets import decode

MAX_HEADER_BYTES = 256 * 1024

_NAME = re.compile(rb"([!-9;-~]+)[ \t]*:")
_FIELD_END = re.compile(rb"\n(?![ \t])|\Z")
_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?(?:From [^:\s][^\n]{0,998}\n)?")
_BLANK_LINE = re.compile(rb"\r*\n")
_COMMENT = re.compile(r"\([^()]*\)")
_END_OF_KEYWORD = re.compile(r"[;\s]")
_PARAMETER = re.compile(r';\s*([\w*-]+)\s*=\s*(?:"([^"]*)"?|([^;\s]*))')
_ENCODED_WORD = re.compile(r"=\?([^?\s]{1,40})\?([bq])\?([^?]*)\?=(?:\s+(?==\?))?", re.I)
_NOT_BASE64 = bytes(code for code in range(256) if not re.match(rb"[A-Za-z0-9+/]", bytes([code])))


class Headers:
    """`fields` pairs each lower-case name with the whole field as it came."""

    def __init__(self, fields: list[tuple[str, bytes]], body_start: int) -> None:
        self.fields = fields
        self.body_start = body_start
        self._named: dict[str, list[bytes]] = {}
        for name, field in fields:
            self._named.setdefault(name, []).append(field)

    def __contains__(self, name: str) -> bool:
        return name in self._named

    def all(self, name: str) -> list[str]:
        """Unfolded values, with their encoded words left as they are."""
        return list(map(_value, self._named.get(name, ())))

    def get(self, name: str) -> str:
        return _value(self._named[name][0]) if name in self._named else ""

    def keyword(self, name: str) -> str:
        """The value without its parameters and comments, in lower case."""
        if name not in self._named:
            return ""
        bare = _COMMENT.sub(" ", self.get(name)).lower()
        return _END_OF_KEYWORD.split(bare.strip(), maxsplit=1)[0]

    def parameters(self, name: str) -> dict[str, str]:
        found = _PARAMETER.findall(self.get(name))
        return {key.lower(): quoted or bare for key, quoted, bare in reversed(found)}


def read_headers(raw: bytes, start: int = 0, end: int | None = None) -> Headers:
    """The block ends at a blank line or, failing that, at the first line that is no field."""
    end = len(raw) if end is None else end
    horizon = min(end, start + MAX_HEADER_BYTES + 1)
    fields = []
    at = preamble.end() if (preamble := _PREAMBLE.match(raw, start, horizon)) else start
    while (name := _NAME.match(raw, at, horizon)) and (stop := _FIELD_END.search(raw, at, horizon)):
        fields.append((name[1].decode().lower(), raw[at : stop.end()]))
        at = stop.end()
    check_header_size(at - start)
    blank = _BLANK_LINE.match(raw, at, horizon)
    return Headers(fields, blank.end() if blank else at)


def check_header_size(size: int) -> None:
    if size > MAX_HEADER_BYTES:
        raise Rejected(f"The headers are larger than the limit of {MAX_HEADER_BYTES // 1024} KB.")


def decode_words(value: str) -> str:
    """Decodes RFC 2047 words. Neighbours are joined first, as senders split characters in two."""
    if "=?" not in value:
        return clean_line(value)
    pieces: list[tuple[str, bytes]] = []
    at = 0
    for word in _ENCODED_WORD.finditer(value):
        if word.start() > at:
            pieces.append(("utf-8", value[at : word.start()].encode()))
        data = word[3].encode()
        data = from_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, header=True)
        pieces.append((word[1].partition("*")[0].lower(), data))
        at = word.end()
    runs = groupby(pieces, key=lambda piece: piece[0])
    text = "".join(decode(b"".join(data for _, data in run), label) for label, run in runs)
    return clean_line(text + value[at:])


def base64_digits(data: bytes) -> bytes:
    return data.translate(None, _NOT_BASE64)


def from_base64(data: bytes) -> bytes:
    """Forgives stray characters and wrong padding."""
    digits = base64_digits(data)
    return binascii.a2b_base64((digits[:-1] if len(digits) % 4 == 1 else digits) + b"==")


def _value(field: bytes) -> str:
    value = field.partition(b":")[2].translate(None, b"\r\n").strip()
    return value.decode() if value.isascii() and b"\x1b" not in value else decode(value)
