"""Parses MIME with `email`, within limits on what a mail may cost in time and memory."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message
from email.parser import BytesFeedParser
from email.policy import Compat32
from typing import Any, cast

from service.mail.envelope import MAX_MESSAGE_BYTES, TOO_LARGE, Rejected

MAX_NESTING = 20
MAX_PARTS = 500
MAX_HEADER_BYTES = 256 * 1024
# The parser keeps an object for each line. 25 MB of base64 is about 340,000 lines.
MAX_LINES = 500_000
# `email` takes quadratic time on some values, so only this much of a header is read.
MAX_VALUE_LENGTH = 8000
_MAX_CONTENT_VALUE_LENGTH = 1000

_CHUNK_BYTES = 64 * 1024
_BLANK_LINE = re.compile(rb"(?:\A|\n)\r?\n|\Z")
# `email` would end the headers at a byte order mark, a space before a colon or a stray CR.
_HEADER_FAULT = re.compile(rb"\A\xef\xbb\xbf|^([!-9;-~]+)[ \t]+(?=:)|\r(?!\n)", re.M)
_KEYWORD = re.compile(r"(?:\s|\([^()]*\))*([^;\s(]*)")


@dataclass
class _Totals:
    parts: int = 0
    header_bytes: int = 0


class _Policy(Compat32):
    """Gives headers as plain strings, and writes them back unchanged.

    The default policy's header classes are slow, and raise on some malformed values.
    """

    totals = _Totals()  # `parse_message` gives each mail its own.

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        self.totals.header_bytes += sum(map(len, sourcelines))
        if self.totals.header_bytes > MAX_HEADER_BYTES:
            raise Rejected(f"The headers are larger than the limit of {MAX_HEADER_BYTES >> 10} KB.")
        return super().header_source_parse(sourcelines)

    def header_fetch_parse(self, name: str, value: str) -> str:
        is_mime = name.lower().startswith("content-")
        value = value[: _MAX_CONTENT_VALUE_LENGTH if is_mime else MAX_VALUE_LENGTH]
        return value.replace("\r", "").replace("\n", "").strip()

    def fold_binary(self, name: str, value: str) -> bytes:
        return f"{name}: {value}\r\n".encode("ascii", "surrogateescape")


_POLICY = _Policy(linesep="\r\n", mangle_from_=False)


class Part(Message):
    """A message, or one of its parts."""

    policy: _Policy
    depth = 0
    is_cut_off = False
    """The mail ends in the middle of one of this part's lines."""

    def __init__(self, policy: _Policy = _POLICY) -> None:
        super().__init__(policy)
        # The parser adds a defect for each malformed header line, and only the last are used.
        self.defects = cast(Any, deque(maxlen=4))

    @property
    def mime_type(self) -> str:
        declared = self.keyword("content-type")
        return declared if "/" in declared else self.get_default_type()

    @property
    def children(self) -> list["Part"]:
        return cast(list[Part], self.get_payload()) if self.is_multipart() else []

    def leaves(self) -> Iterator["Part"]:
        return (part for part in self.walk() if not part.is_multipart())

    def keyword(self, header: str) -> str:
        """The header's value without its parameters and comments, in lower case."""
        return str(_KEYWORD.findall(self.get(header, ""))[0]).lower()

    def parameters(self, header: str = "content-type") -> dict[str, str]:
        try:
            found = self.get_params([], header)[1:]
        except TypeError:  # `email` cannot sort a mix of `name*` and `name*0`.
            return {}
        # An RFC 2231 value is a tuple. Its charset is ignored, since no file name is ever read.
        return {k.lower(): v[2] if isinstance(v, tuple) else v for k, v in reversed(found)}

    def get_boundary(self, failobj: Any = None) -> Any:
        return self.parameters().get("boundary", "").rstrip() or failobj

    def get_content_type(self) -> str:
        """Keeps the parser out of attached mail and delivery reports, which stay whole."""
        mime_type = self.mime_type
        return "application/octet-stream" if mime_type.startswith("message/") else mime_type

    def attach(self, payload: Any) -> None:
        """The parser calls this as each part begins."""
        payload.depth = self.depth + 1
        self.policy.totals.parts += 1
        if payload.depth > MAX_NESTING:
            raise Rejected(f"The MIME nesting is deeper than the limit of {MAX_NESTING}.")
        if self.policy.totals.parts > MAX_PARTS:
            raise Rejected(f"The message has more parts than the limit of {MAX_PARTS}.")
        super().attach(payload)


def parse_message(raw: bytes) -> Part:
    """Raises `Rejected` for a message past a limit."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise Rejected(f"{TOO_LARGE}.")
    if raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n") > MAX_LINES:
        raise Rejected(f"The message has more lines than the limit of {MAX_LINES:,}.")
    body_start = next(_BLANK_LINE.finditer(raw, 0, MAX_HEADER_BYTES)).end()
    parser = BytesFeedParser(Part, policy=_POLICY.clone(totals=_Totals()))  # type: ignore[call-arg]
    parser.feed(_HEADER_FAULT.sub(rb"\1", raw[:body_start]))
    for start in range(body_start, len(raw), _CHUNK_BYTES):
        parser.feed(raw[start : start + _CHUNK_BYTES])
    root = cast(Part, parser.close())
    if not raw.endswith(b"\n"):
        last = root
        while any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in last.defects):
            last = last.children[-1]
            last.is_cut_off = True
    return root
