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


def headers(post: MailView, config: Config, subject: str) -> Iterator[Field]:
    name = post.name if _PLAIN_NAME.fullmatch(post.name) else _encoded(post.name)
    yield "From", f"{_SENDER} <{config.address}>"
    yield "To", f"{name} <{post.address}>"
    yield "Reply-To", reply_address(config, post.reply_token)
    yield "Subject", _encoded(subject)
    yield "Date", format_datetime(post.now)
    yield "Message-ID", message_id(config, post.reply_token)
    yield from _thread(post, config)
    yield "Auto-Submitted", "auto-replied" if post.in_reply_to else "auto-generated"
    yield "X-Auto-Response-Suppress", "All"
    yield from _unsubscribe(post, config)
    yield "Content-Language", post.language
    yield "X-Ghostpost-Kind", post.kind
    if post.view:
        yield "X-Ghostpost-Match", post.view.id


def _encoded(text: str) -> str:
    """Even ASCII is encoded, so that a name such as `=?utf-8?q?x?=` is shown as it was typed."""
    header = Header(text.encode(errors="replace"), "utf-8", maxlinelen=76, header_name="Subject")
    return header.encode(linesep="\r\n")


def _thread(post: MailView, config: Config) -> Iterator[Field]:
    """All mails of a match refer to one made-up id, so that mail programs thread them."""
    ancestors = [f"<match.{post.view.id}@{config.domain}>"] if post.view else []
    parent = f"<{(post.in_reply_to or '').strip('<>')}>"
    if _MESSAGE_ID.fullmatch(parent):
        ancestors.append(parent)
    if ancestors:
        yield "In-Reply-To", ancestors[-1]
        yield "References", "\r\n ".join(ancestors)


def _unsubscribe(post: MailView, config: Config) -> Iterator[Field]:
    # Some mail programs send only the subject of such a link, and others only its body.
    by_mail = mailto(config, post.reply_token, "stop", "stop")
    page = Links(post, config).web("/u/{}", post.unsubscribe_token)
    if page and page.startswith("https:"):
        yield "List-Unsubscribe", f"<{page}>,\r\n <{by_mail}>"
        yield "List-Unsubscribe-Post", "List-Unsubscribe=One-Click"
    else:
        yield "List-Unsubscribe", f"<{by_mail}>"
