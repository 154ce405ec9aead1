"""The bytes of a mail. Its shape is fixed, so it is written directly and not through a tree."""

from base64 import encodebytes
from binascii import b2a_qp
from collections.abc import Iterable
from typing import NamedTuple

from service.mail.outgoing.headers import Field


class Attachment(NamedTuple):
    filename: str
    json: str


def assemble(fields: Iterable[Field], text: str, html: str, record: Attachment | None) -> bytes:
    body = _multipart(
        "alternative",
        _part("text/plain; charset=utf-8", text),
        _part("text/html; charset=utf-8", html),
    )
    if record:
        disposition = ("Content-Disposition", f'attachment; filename="{record.filename}"')
        body = _multipart("mixed", body, _part("application/json", record.json, disposition))
    return _lines(*fields, ("MIME-Version", "1.0")) + body


def _lines(*fields: Field) -> bytes:
    return "".join(f"{name}: {value}\r\n" for name, value in fields).encode()


def _multipart(subtype: str, *parts: bytes) -> bytes:
    # Neither quoted-printable nor base64 can hold "=_", so this never occurs in a part.
    boundary = f"=_ghostpost_{subtype}"
    head = _lines(("Content-Type", f'multipart/{subtype}; boundary="{boundary}"'))
    rule = f"\r\n--{boundary}".encode()
    return head + b"".join(rule + b"\r\n" + part for part in parts) + rule + b"--\r\n"


def _part(content_type: str, content: str, *more: Field) -> bytes:
    """In the shorter encoding: quoted-printable trebles the size of Japanese."""
    data = content.encode(errors="replace").replace(b"\n", b"\r\n")
    encoding, body = "quoted-printable", b2a_qp(data)
    if len(body) > len(data) * 1.4:
        encoding, body = "base64", encodebytes(data).replace(b"\n", b"\r\n")
    head = _lines(("Content-Type", content_type), ("Content-Transfer-Encoding", encoding), *more)
    return head + b"\r\n" + body
