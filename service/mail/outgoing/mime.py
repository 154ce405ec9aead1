"""Puts a mail's headers, text, HTML and attachment together as MIME."""

import re
from base64 import encodebytes
from binascii import b2a_qp
from collections.abc import Iterable
from email.errors import HeaderParseError
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart
from email.policy import Compat32
from typing import NamedTuple

from service.mail.outgoing.headers import Field

_BASE64_GROWTH = 1.4
_ENDS_A_FIELD = re.compile(r"\r(?!\n )|(?<!\r)\n")


class _Policy(Compat32):
    """Our fields come encoded and folded. To fold a long link, `email` would encode that too."""

    def fold_binary(self, name: str, value: str) -> bytes:
        if _ENDS_A_FIELD.search(value):
            raise HeaderParseError(f"{name} holds a line break.")
        # A non-ASCII address stays UTF-8 (RFC 6532).
        return f"{name}: {value}\r\n".encode()


_POLICY = _Policy(linesep="\r\n")


class Attachment(NamedTuple):
    filename: str
    json: str


def assemble(fields: Iterable[Field], text: str, html: str, record: Attachment | None) -> bytes:
    # Neither quoted-printable nor base64 can hold "=_", so these boundaries never occur in a part.
    bodies = [_part("text", "plain", text), _part("text", "html", html)]
    mail = MIMEMultipart("alternative", "=_ghostpost_alternative", bodies)
    if record:
        attached = _part("application", "json", record.json)
        attached.del_param("charset")
        attached.add_header("Content-Disposition", "attachment", filename=record.filename)
        mail = MIMEMultipart("mixed", "=_ghostpost_mixed", [mail, attached])
    for name, value in fields:
        mail[name] = value
    return mail.as_bytes(policy=_POLICY)


def _part(maintype: str, subtype: str, content: str) -> MIMENonMultipart:
    """Uses the shorter transfer encoding: quoted-printable trebles the size of Japanese."""
    data = content.encode(errors="replace").replace(b"\n", b"\r\n")
    encoding, encoded = "quoted-printable", b2a_qp(data)
    if len(encoded) > len(data) * _BASE64_GROWTH:
        encoding, encoded = "base64", encodebytes(data)
    part = MIMENonMultipart(maintype, subtype, charset="utf-8")
    part["Content-Transfer-Encoding"] = encoding
    part.set_payload(encoded.decode())
    return part
