"""Cuts a message down to what is read, before it is stored."""

import re
import threading
from base64 import encodebytes
from contextlib import nullcontext

from service.mail.parse.body import MAX_TEXT_BYTES, Body, is_attachment
from service.mail.parse.message import Part, parse_message
from service.mail.parse.removed_parts import note_removed_parts
from service.mail.parse.robots import is_delivery_notice, report_type

# Base64 has no underscore, so no body can hold this. The rewritten body is part of the fingerprint
# of a mail without a Message-ID, so its boundary and headers must not change between releases.
_BOUNDARY = "_slimmed_"
_REWRITTEN = (
    "content-disposition",
    "content-length",
    "content-transfer-encoding",
    "content-type",
    "mime-version",
)
# Parsing can take eight times a mail's size in memory, so large mails take turns.
_LARGE_BYTES = 2**20
_ONE_LARGE_MAIL = threading.Lock()


def without_attachments(raw: bytes) -> bytes:
    """The same headers and text, without photos, attachments and attached mail.

    Raises `Rejected` for a message past a limit, and nothing else.
    """
    return stored_form(raw)[0]


def stored_form(raw: bytes) -> tuple[bytes, Part]:
    """The mail `without_attachments`, as bytes and parsed, so that nobody parses it again."""
    with _ONE_LARGE_MAIL if len(raw) > _LARGE_BYTES else nullcontext():
        return _stripped(raw)


def _stripped(raw: bytes) -> tuple[bytes, Part]:
    root = parse_message(raw)
    if len(raw) <= MAX_TEXT_BYTES and all(map(_is_text, root.leaves())):
        return raw, root
    body = Body(root)
    is_notice = bool(body.delivery_status) or is_delivery_notice(root)
    parts, container = _kept_parts(body, is_notice), _container(root, is_notice)
    note_removed_parts(root)
    for name in _REWRITTEN:
        del root[name]
    root["MIME-Version"], root["Content-Type"] = "1.0", f'{container}; boundary="{_BOUNDARY}"'
    root.preamble = root.epilogue = None
    root.set_payload([*parts])
    stripped = root.as_bytes()
    # The new headers count against the limits too, and what is stored must be readable later.
    return stripped, parse_message(stripped)


def _is_text(part: Part) -> bool:
    return part.mime_type in ("text/plain", "text/html") and not is_attachment(part)


def _kept_parts(body: Body, is_notice: bool) -> list[Part]:
    parts = []
    if body.plain or not body.html:
        flowed = "; format=flowed" if body.flowed else ""
        parts.append(_text_part(f"text/plain{flowed}", body.plain))
    if body.html:
        parts.append(_text_part("text/html", body.html))
    if body.delivery_status:
        # RFC 3464 allows this part no transfer encoding.
        status = re.sub(rf"{_BOUNDARY}|[^\x01-\x7f]", "?", body.delivery_status)
        parts.append(_part("message/delivery-status", status))
    if is_notice and body.returned_headers:
        parts.append(_text_part("text/rfc822-headers", body.returned_headers))
    return parts


def _container(root: Part, is_notice: bool) -> str:
    if root.mime_type != "multipart/report":
        return "multipart/mixed" if is_notice else "multipart/alternative"
    named = re.match(r"[a-z-]{1,40}", report_type(root))
    return f"multipart/report; report-type={named[0] if named else 'unknown'}"


def _text_part(mime_type: str, text: str) -> Part:
    part = _part(f"{mime_type}; charset=utf-8", encodebytes(text.encode()).decode())
    part["Content-Transfer-Encoding"] = "base64"
    return part


def _part(content_type: str, payload: str) -> Part:
    part = Part()
    part["Content-Type"] = content_type
    part.set_payload(payload)
    return part
