"""Reads a posted form as bytes. Flask decodes fields as UTF-8, which corrupts raw MIME.

Werkzeug may change `sansio` in a minor release, so pyproject.toml caps its version.
"""

import binascii
from collections.abc import Collection

from flask import Request
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge
from werkzeug.sansio.multipart import Data, Epilogue, Field, File, MultipartDecoder, NeedData

_CHUNK = 64 * 1024
_MAX_PARTS = 1000


def raw_body(request: Request) -> bytes:
    body = request.get_data(cache=False)
    # A chunked body announces no length, and is silently cut off at the limit.
    if len(body) == request.max_content_length:
        raise RequestEntityTooLarge
    return body


def raw_form(request: Request, names: Collection[str]) -> dict[str, bytes]:
    """Keeps only the named fields. The request's `max_content_length` is the limit on memory."""
    if request.mimetype == "application/x-www-form-urlencoded":
        return _urlencoded(b"&" + raw_body(request) + b"&", names)
    if request.mimetype != "multipart/form-data":
        raise BadRequest("The body must be a form, either multipart or URL-encoded.")
    try:
        return _multipart(request, names)
    except ValueError:
        raise BadRequest("The multipart form is malformed or cut short.") from None


def _urlencoded(body: bytes, names: Collection[str]) -> dict[str, bytes]:
    fields = {}
    for name in names:
        key = f"&{name}=".encode()
        if (start := body.find(key)) >= 0:
            fields[name] = _unquote(body[start + len(key) : body.index(b"&", start + 1)])
    return fields


def _unquote(value: bytes) -> bytes:
    # Percent-encoding is quoted-printable with another escape. urllib's decoder makes an object of
    # each escape, so a stranger's 25 MB would cost hundreds before the signature is checked.
    return binascii.a2b_qp(value.replace(b"=", b"=3D").replace(b"%", b"=").replace(b"+", b" "))


def _multipart(request: Request, names: Collection[str]) -> dict[str, bytes]:
    boundary = request.mimetype_params.get("boundary", "").encode("ascii")
    decoder = MultipartDecoder(boundary, max_form_memory_size=4 * _CHUNK, max_parts=_MAX_PARTS)
    fields: dict[str, list[bytes]] = {}
    name = None
    while not isinstance(event := decoder.next_event(), Epilogue):
        if isinstance(event, NeedData):
            if decoder.complete:
                raise ValueError("The form has no closing boundary")
            decoder.receive_data(request.stream.read(_CHUNK) or None)
        elif isinstance(event, Field | File):
            name = event.name if event.name in names and event.name not in fields else None
        elif isinstance(event, Data) and name:
            fields.setdefault(name, []).append(event.data)
    return {name: b"".join(chunks) for name, chunks in fields.items()}
