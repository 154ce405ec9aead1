"""A mail's header fields, ready to be written out."""

import re
from collections.abc import Iterator
from email.header import Header
from email.utils import format_datetime

from service.mail.addressing import mailto, message_id, reply_address
from service.mail.outgoing.links import Links
from service.runtime.site import Config
from service.views.mail import MailView

Field = tuple[str, str]

_SENDER = "Ghostpost"
_PLAIN_NAME = re.compile(r"[A-Za-z0-9]+(?: [A-Za-z0-9]+)*")
_MESSAGE_ID = re.compile(r"<(?!.*=\?)[!-;=?-~]{1,900}>")


def headers(mail: MailView, config: Config, subject: str) -> Iterator[Field]:
    name = mail.name if _PLAIN_NAME.fullmatch(mail.name) else _encoded(mail.name)
    yield "From", f"{_SENDER} <{config.address}>"
    yield "To", f"{name} <{mail.address}>"
    yield "Reply-To", reply_address(config, mail.reply_token)
    yield "Subject", _encoded(subject)
    yield "Date", format_datetime(mail.now)
    yield "Message-ID", message_id(config, mail.reply_token)
    yield from _thread(mail, config)
    yield "Auto-Submitted", "auto-replied" if mail.in_reply_to else "auto-generated"
    yield "X-Auto-Response-Suppress", "All"
    yield "x-ms-reactions", "disallow"
    yield from _unsubscribe(mail, config)
    yield "Content-Language", mail.language
    yield "X-Ghostpost-Kind", mail.kind
    if mail.view:
        yield "X-Ghostpost-Match", mail.view.id
    elif mail.club:
        yield "X-Ghostpost-Club", mail.club.id


def _encoded(text: str) -> str:
    """Even ASCII is encoded, so that a name such as `=?utf-8?q?x?=` is shown as it was typed."""
    header = Header(text.encode(errors="replace"), "utf-8", maxlinelen=76, header_name="Subject")
    return header.encode(linesep="\r\n")


def _thread(mail: MailView, config: Config) -> Iterator[Field]:
    """All mails of a match refer to one made-up id, so that mail programs thread them."""
    ancestors = [f"<match.{mail.view.id}@{config.domain}>"] if mail.view else []
    parent = f"<{(mail.in_reply_to or '').strip('<>')}>"
    if _MESSAGE_ID.fullmatch(parent):
        ancestors.append(parent)
    if ancestors:
        yield "In-Reply-To", ancestors[-1]
        yield "References", "\r\n ".join(ancestors)


def _unsubscribe(mail: MailView, config: Config) -> Iterator[Field]:
    # Some mail programs send only the subject of such a link, and others only its body.
    by_mail = mailto(config, mail.reply_token, "stop", "stop")
    page = Links(mail, config).web("/u/{}", mail.unsubscribe_token)
    if page and page.startswith("https:"):
        yield "List-Unsubscribe", f"<{page}>,\r\n <{by_mail}>"
        yield "List-Unsubscribe-Post", "List-Unsubscribe=One-Click"
    else:
        yield "List-Unsubscribe", f"<{by_mail}>"
