"""Cuts a message down to what is read, before it is stored."""

import re
from base64 import encodebytes

from service.mail.parse.automatic import is_delivery_notice, report_type
from service.mail.parse.content import MAX_TEXT_BYTES, Content, is_body, leaves
from service.mail.parse.parts import Part, scan

# Base64 has no underscore, so no body can hold this.
_BOUNDARY = b"_slimmed_"
_REWRITTEN = {
    "content-disposition",
    "content-length",
    "content-transfer-encoding",
    "content-type",
    "mime-version",
}


def slim(raw: bytes) -> bytes:
    """The same headers and text, without photos, attachments and attached mail.

    Raises `Rejected` for a message past a limit, and nothing else.
    """
    root = scan(raw)
    if len(raw) <= MAX_TEXT_BYTES and all(map(_is_text, leaves(root))):
        return raw
    headers = [
        field.rstrip(b"\r\n") + b"\r\n"
        for name, field in root.headers.fields
        if name not in _REWRITTEN
    ]
    slimmed = b"".join(headers) + b"MIME-Version: 1.0\r\n" + _body(Content(root))
    scan(slimmed)  # The new headers count too, and what is stored must be readable later.
    return slimmed


def _is_text(part: Part) -> bool:
    return part.kind in ("text/plain", "text/html") and is_body(part)


def _body(content: Content) -> bytes:
    parts = []
    if content.plain or not content.html:
        flowed = b"; format=flowed" if content.flowed else b""
        parts.append(_text_part(b"text/plain" + flowed, content.plain))
    if content.html:
        parts.append(_text_part(b"text/html", content.html))
    is_notice = bool(content.status) or is_delivery_notice(content.root.headers)
    if content.status:
        parts.append(_status_part(content.status))
    if is_notice and content.returned_headers:
        parts.append(_text_part(b"text/rfc822-headers", content.returned_headers))
    kind = _container(content.root, is_notice=is_notice)
    heading = b'Content-Type: %s; boundary="%s"\r\n' % (kind, _BOUNDARY)
    return (b"\r\n--%s\r\n" % _BOUNDARY).join([heading, *parts]) + b"\r\n--%s--\r\n" % _BOUNDARY


def _container(root: Part, *, is_notice: bool) -> bytes:
    if root.kind != "multipart/report":
        return b"multipart/mixed" if is_notice else b"multipart/alternative"
    named = re.match(r"[a-z-]{1,40}", report_type(root.headers))
    return b"multipart/report; report-type=" + (named[0].encode() if named else b"unknown")


def _text_part(kind: bytes, text: str) -> bytes:
    heading = b"Content-Type: %s; charset=utf-8\r\nContent-Transfer-Encoding: base64\r\n\r\n" % kind
    return heading + encodebytes(text.encode()).replace(b"\n", b"\r\n")


def _status_part(status: str) -> bytes:
    """RFC 3464 allows this part no transfer encoding."""
    body = status.encode("ascii", "replace").replace(_BOUNDARY, b"?").replace(b"\0", b"?")
    return b"Content-Type: message/delivery-status\r\n\r\n" + b"\r\n".join(body.splitlines())
