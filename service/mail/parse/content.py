"""Picks out the parts of a message that are read, and decodes the beginning of each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from service.mail.parse.characters import LOST
from service.mail.parse.charsets import decode
from service.mail.parse.parts import Part
from service.mail.parse.unwrap import unflow

MAX_TEXT_BYTES = 64 * 1024

_STATUS = ("message/delivery-status", "message/global-delivery-status")
_RETURNED = ("message/rfc822", "text/rfc822-headers", "message/global", "message/global-headers")
_ONE_OF = ("multipart/alternative", "multipart/related")
_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]{1,40})", re.I)
_PICTURE_START = re.compile(rb"data:[\w/+.-]{1,60};base64,")
_PICTURE_END = re.compile(rb"[^A-Za-z0-9+/=\s]")


@dataclass(frozen=True)
class Content:
    """Each text is empty if the message has no such part, and is decoded only when asked for."""

    root: Part

    @cached_property
    def plain(self) -> str:
        return _joined(map(_plain, _bodies(self.root, "text/plain")), "\n")

    @cached_property
    def flowed(self) -> bool:
        """Whether the sender told its own line breaks from the writer's."""
        return all(map(_is_flowed, _bodies(self.root, "text/plain")))

    @cached_property
    def html(self) -> str:
        """Ends in U+FFFD if it was cut short."""
        return _joined(map(_html, _bodies(self.root, "text/html")), "<br>")

    @cached_property
    def status(self) -> str:
        return self._first(_STATUS)

    @cached_property
    def returned_headers(self) -> str:
        return re.split(r"\n\r?\n", self._first(_RETURNED).lstrip(), maxsplit=1)[0]

    def _first(self, kinds: tuple[str, ...]) -> str:
        part = next((leaf for leaf in leaves(self.root) if leaf.kind in kinds), None)
        return _joined([_plain(part)], "\n") if part else ""


def leaves(part: Part) -> Iterator[Part]:
    if not part.children:
        yield part
    for child in part.children:
        yield from leaves(child)


def is_body(part: Part) -> bool:
    headers = part.headers
    names = {*headers.parameters("content-type"), *headers.parameters("content-disposition")}
    is_file = any(name.partition("*")[0] in ("name", "filename") for name in names)
    return not is_file and headers.keyword("content-disposition") != "attachment"


def _bodies(part: Part, kind: str) -> list[Part]:
    """There can be several: Apple Mail starts a new text part after each photo."""
    if not part.children:
        attached = part.headers.keyword("content-disposition") == "attachment"
        return [part] if part.kind == kind and not attached else []
    found = [_bodies(child, kind) for child in part.children if is_body(child)]
    if part.kind in _ONE_OF:
        return next(filter(None, found), [])
    return [body for bodies in found for body in bodies]


def _joined(texts: Iterable[tuple[str, bool]], separator: str) -> str:
    """Joins texts, each with whether it is whole, up to the limit or the first that is not."""
    kept = b""
    for index, (text, whole) in enumerate(texts):
        kept += ((separator if index else "") + text).encode()
        if whole and len(kept) <= MAX_TEXT_BYTES:
            continue
        text = kept[: MAX_TEXT_BYTES - len(LOST.encode())].decode(errors="ignore")
        # Half of a move may be another move. Only the HTML reader can tell where a line
        # of HTML begins, so it is left a mark.
        return text[: text.rfind("\n") + 1] if separator == "\n" else text + LOST
    return kept.decode()


def _plain(part: Part) -> tuple[str, bool]:
    data, whole = _beginning(part.chunks())
    parameters = part.headers.parameters("content-type")
    text = decode(data, parameters.get("charset", ""))
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    whole = whole and not part.broken_off
    if _is_flowed(part):
        text = unflow(text, delete_space=parameters.get("delsp", "").lower() == "yes")
    return text, whole


def _html(part: Part) -> tuple[str, bool]:
    data, whole = _beginning(_without_pictures(part.chunks()))
    label = part.headers.parameters("content-type").get("charset", "")
    if not label and (meta := _META_CHARSET.search(data, 0, 4096)):
        label = meta[1].decode()
    return decode(data, label), whole and not part.broken_off


def _is_flowed(part: Part) -> bool:
    return part.headers.parameters("content-type").get("format", "").lower() == "flowed"


def _beginning(chunks: Iterator[bytes]) -> tuple[bytes, bool]:
    """Twice the limit, since decoding and joining lines can shrink a text."""
    data = b""
    for chunk in chunks:
        data += chunk
        if len(data) > 2 * MAX_TEXT_BYTES:
            return data[: 2 * MAX_TEXT_BYTES], False
    return data, True


def _without_pictures(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Empties `data:` addresses, lest a photo pasted above the move use up the limit."""
    held, in_picture = b"", False
    for chunk in chunks:
        data, at, kept = held + chunk, 0, []
        while found := (_PICTURE_END if in_picture else _PICTURE_START).search(data, at):
            if not in_picture:
                kept.append(data[at : found.end()])
            at, in_picture = found.start() if in_picture else found.end(), not in_picture
        # The last bytes wait for the next chunk, which may complete the start of a picture.
        rest = b"" if in_picture else data[at:]
        held = rest[-80:]
        yield b"".join(kept) + rest[:-80]
    yield held
