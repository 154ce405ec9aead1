"""Cuts a message down to what is read, before it is stored."""

from base64 import encodebytes

from service.mail.reading.content import MAX_TEXT_BYTES, Content, is_body, leaves
from service.mail.reading.parts import Part, scan
from service.mail.reading.robots import is_delivery_notice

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
    return b"".join(headers) + b"MIME-Version: 1.0\r\n" + _body(Content(root))


def _is_text(part: Part) -> bool:
    return part.kind in ("text/plain", "text/html") and is_body(part)


def _body(content: Content) -> bytes:
    plain = b"text/plain; format=flowed" if content.flowed else b"text/plain"
    texts = {plain: content.plain, b"text/html": content.html}
    kind = b"multipart/alternative"
    if content.status or is_delivery_notice(content.root.headers):
        texts[b"message/global-delivery-status"] = content.status
        texts[b"text/rfc822-headers"] = content.returned_headers
        kind = b"multipart/mixed"
    if content.root.kind == "multipart/report":
        kind = b"multipart/report"
    parts = [_part(*entry) for entry in texts.items() if entry[1]] or [_part(b"text/plain", "")]
    heading = b'Content-Type: %s; boundary="%s"\r\n\r\n' % (kind, _BOUNDARY)
    return heading + b"".join(parts) + b"--%s--\r\n" % _BOUNDARY


def _part(kind: bytes, text: str) -> bytes:
    lines = [
        b"--" + _BOUNDARY,
        b"Content-Type: %s; charset=utf-8" % kind,
        b"Content-Transfer-Encoding: base64",
        b"",
        *encodebytes(text.encode()).splitlines(),
        b"",
    ]
    return b"\r\n".join(lines) + b"\r\n"
