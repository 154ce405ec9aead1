"""Picks out the parts of a message that are read, and decodes the beginning of each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from engine.decoding import decode_text
from service.mail.parse.characters import UNREADABLE
from service.mail.parse.message import Part
from service.mail.parse.unwrap import unflow

MAX_TEXT_BYTES = 64 * 1024
# Decoding and joining lines can shrink a text, so more is decoded than is kept.
_MAX_DECODED_BYTES = 2 * MAX_TEXT_BYTES

_STATUS = ("message/delivery-status", "message/global-delivery-status")
_RETURNED = ("message/rfc822", "text/rfc822-headers", "message/global", "message/global-headers")
_ONE_OF = ("multipart/alternative", "multipart/related")
_META_CHARSET = re.compile(rb"<meta[^<>]{0,200}charset=[\"']?([\w-]{1,40})", re.I)
_INLINE_PICTURE = re.compile(rb"(data:[\w/+.-]{1,60};base64,)[A-Za-z0-9+/=\s]*")


@dataclass(frozen=True)
class Body:
    """Each text is empty if the message has no such part, and is decoded only when asked for."""

    root: Part

    @cached_property
    def plain(self) -> str:
        return _joined(map(_plain, _text_parts(self.root, "text/plain")), "\n")

    @cached_property
    def flowed(self) -> bool:
        """Whether the text is format=flowed, so that only typed line breaks are left in it."""
        return all(map(_is_flowed, _text_parts(self.root, "text/plain")))

    @cached_property
    def html(self) -> str:
        """Ends in U+FFFD if it was cut short."""
        return _joined(map(_html, _text_parts(self.root, "text/html")), "<br>")

    @cached_property
    def delivery_status(self) -> str:
        return self._first(_STATUS)

    @cached_property
    def returned_headers(self) -> str:
        return re.split(r"\n\r?\n", self._first(_RETURNED).lstrip(), maxsplit=1)[0]

    def _first(self, mime_types: tuple[str, ...]) -> str:
        found = [leaf for leaf in self.root.leaves() if leaf.mime_type in mime_types]
        return _joined(map(_plain, found[:1]), "\n")


def is_attachment(part: Part) -> bool:
    names = {*part.parameters(), *part.parameters("content-disposition")}
    return bool(names & {"name", "filename"}) or part.keyword("content-disposition") == "attachment"


def _text_parts(part: Part, mime_type: str) -> list[Part]:
    """There can be several: Apple Mail starts a new text part after each photo."""
    if not part.children:
        attached = part.keyword("content-disposition") == "attachment"
        return [part] if part.mime_type == mime_type and not attached else []
    found = [_text_parts(child, mime_type) for child in part.children if not is_attachment(child)]
    if part.mime_type in _ONE_OF:
        return next(filter(None, found), [])
    return [each for parts in found for each in parts]


def _joined(texts: Iterable[tuple[str, bool]], separator: str) -> str:
    """Joins (text, is whole) pairs. Stops at the limit, or after a text that is not whole."""
    kept = b""
    for index, (text, whole) in enumerate(texts):
        kept += ((separator if index else "") + text).encode(errors="replace")
        if whole and len(kept) <= MAX_TEXT_BYTES:
            continue
        text = kept[: MAX_TEXT_BYTES - len(UNREADABLE.encode())].decode(errors="ignore")
        # Half of a move may be another move, so the last line is dropped. Only the HTML reader
        # knows where a line of HTML begins, so a mark tells it to drop that line.
        return text[: text.rfind("\n") + 1] if separator == "\n" else text + UNREADABLE
    return kept.decode()


def _plain(part: Part) -> tuple[str, bool]:
    data, parameters = cast(bytes, part.get_payload(decode=True)), part.parameters()
    text = decode_text(data[:_MAX_DECODED_BYTES], parameters.get("charset", ""))
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    if _is_flowed(part):
        text = unflow(text, delete_space=parameters.get("delsp", "").lower() == "yes")
    return text, len(data) <= _MAX_DECODED_BYTES and not part.is_cut_off


def _html(part: Part) -> tuple[str, bool]:
    # A photo pasted above the move must not use up the limit. Past `count`, the limit is reached.
    data = _INLINE_PICTURE.sub(rb"\1", cast(bytes, part.get_payload(decode=True)), count=10_000)
    label = part.parameters().get("charset", "")
    if not label and (meta := _META_CHARSET.search(data, 0, 4096)):
        label = meta[1].decode()
    text = decode_text(data[:_MAX_DECODED_BYTES], label)
    return text, len(data) <= _MAX_DECODED_BYTES and not part.is_cut_off


def _is_flowed(part: Part) -> bool:
    return part.parameters().get("format", "").lower() == "flowed"
