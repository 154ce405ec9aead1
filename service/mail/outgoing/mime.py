"""Puts a mail's headers, text, HTML and attachment together as MIME."""

from binascii import b2a_qp
from collections.abc import Iterable
from email.charset import BASE64, QP, Charset
from email.mime.multipart import MIMEMultipart
from email.mime.nonmultipart import MIMENonMultipart
from email.policy import compat32
from typing import NamedTuple

from service.mail.outgoing.headers import Field

# The default policy would encode a long Message-ID or List-Unsubscribe link in order to fold it.
_POLICY = compat32.clone(linesep="\r\n", max_line_length=None)
_BASE64_GROWTH = 1.4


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
        # A non-ASCII address must stay UTF-8 (RFC 6532). compat32 writes escaped bytes unchanged.
        mail[name] = value.encode().decode("ascii", "surrogateescape")
    return mail.as_bytes(policy=_POLICY)


def _part(maintype: str, subtype: str, content: str) -> MIMENonMultipart:
    """Uses the shorter transfer encoding: quoted-printable trebles the size of Japanese."""
    data = content.encode(errors="replace").replace(b"\n", b"\r\n")
    charset = Charset("utf-8")
    charset.body_encoding = BASE64 if len(b2a_qp(data)) > len(data) * _BASE64_GROWTH else QP
    part = MIMENonMultipart(maintype, subtype)
    part.set_payload(data, charset)
    return part
