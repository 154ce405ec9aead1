"""Finds the parts of a MIME message as offsets into its bytes, so that a photo is never copied."""

import binascii
from collections.abc import Iterator
from dataclasses import dataclass

from service.mail.envelope import MAX_MESSAGE_BYTES, Rejected
from service.mail.incoming.status_replies import TOO_LARGE
from service.mail.parse.headers import (
    Headers,
    base64_digits,
    check_header_size,
    from_base64,
    read_headers,
)

MAX_NESTING = 20
MAX_PARTS = 500
# A line may begin like a boundary and be none, as when one boundary is a prefix of another.
_MAX_BOUNDARY_LINES = MAX_PARTS * MAX_NESTING
_CHUNK_BYTES = 64 * 1024


@dataclass(frozen=True)
class Part:
    headers: Headers
    kind: str
    body: memoryview
    children: tuple["Part", ...]
    broken_off: bool
    """The message ends in the middle of one of this part's lines."""

    def chunks(self) -> Iterator[bytes]:
        """The body without its transfer encoding, a little at a time."""
        starts = range(0, len(self.body), _CHUNK_BYTES)
        chunks = (bytes(self.body[start : start + _CHUNK_BYTES]) for start in starts)
        match self.headers.keyword("content-transfer-encoding"):
            case "base64":
                return _undo_base64(chunks)
            case "quoted-printable":
                return _undo_quoted_printable(chunks)
            case _:
                return chunks


def scan(raw: bytes) -> Part:
    """The tree of parts. Attached mail is a leaf: nothing inside it is looked at."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise Rejected(f"{TOO_LARGE}.")
    return _Scanner(raw).part(0, len(raw), depth=0, default="text/plain")


class _Scanner:
    """Counts its work over the whole message, so that no shape of tree can multiply a limit."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.parts = self.boundary_lines = self.header_bytes = 0

    def part(self, start: int, end: int, depth: int, default: str) -> Part:
        headers = read_headers(self.raw, start, end)
        self.header_bytes += headers.body_start - start
        check_header_size(self.header_bytes)
        kind = headers.keyword("content-type")
        kind = kind if "/" in kind else default
        children = self.children(headers, kind, end, depth) if kind.startswith("multipart/") else ()
        broken_off = depth > 0 and end == len(self.raw) and not self.raw.endswith(b"\n")
        body = memoryview(self.raw)[headers.body_start : end]
        return Part(headers, kind, body, children, broken_off)

    def children(self, headers: Headers, kind: str, end: int, depth: int) -> tuple[Part, ...]:
        if depth == MAX_NESTING:
            raise Rejected(f"The MIME nesting is deeper than the limit of {MAX_NESTING}.")
        boundary = headers.parameters("content-type").get("boundary", "").rstrip().encode()
        default = "message/rfc822" if kind == "multipart/digest" else "text/plain"
        spans = self.spans(boundary, headers.body_start, end) if boundary else ()
        return tuple(self.part(start, stop, depth + 1, default) for start, stop in spans)

    def spans(self, boundary: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
        opened = None
        for before, after, closes in self.delimiters(boundary, start, end):
            if opened is not None:
                yield opened, max(opened, before)
            if closes:
                return
            self.parts += 1
            opened = after
        if opened is not None:
            yield opened, end

    def delimiters(self, boundary: bytes, start: int, end: int) -> Iterator[tuple[int, int, bool]]:
        """Where each boundary line begins and ends, and whether it is the closing one."""
        needle = b"\n--" + boundary
        at = start - 1
        while (found := self.raw.find(needle, at, end)) >= 0:
            self.boundary_lines += 1
            if self.parts > MAX_PARTS or self.boundary_lines > _MAX_BOUNDARY_LINES:
                raise Rejected(f"The message has more parts than the limit of {MAX_PARTS}.")
            at = found + len(needle)
            rest, newline, _ = self.raw[at : min(end, at + 200)].partition(b"\n")
            if rest.strip() in (b"", b"--"):
                before = found - 1 if self.raw[found - 1 : found] == b"\r" else found
                yield before, at + len(rest) + len(newline), rest.strip() == b"--"


def _undo_base64(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        # Padding ends the data; what follows it is a footer that some gateway added.
        data, padding, _ = chunk.partition(b"=")
        held += base64_digits(data)
        if padding:
            break
        whole = len(held) - len(held) % 4
        yield binascii.a2b_base64(held[:whole])
        held = held[whole:]
    yield from_base64(held)


def _undo_quoted_printable(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        data = held + chunk
        escape = data.find(b"=", -2)
        data, held = (data, b"") if escape < 0 else (data[:escape], data[escape:])
        yield binascii.a2b_qp(data)
    yield binascii.a2b_qp(held)
