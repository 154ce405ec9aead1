"""Reads who wrote a mail, to whom and in answer to what."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import partial

from service.inbox.incoming_mail import IncomingMail, MailHeaders, Unreadable
from service.mail.envelope import Envelope
from service.mail.parse.body import Body
from service.mail.parse.characters import clean_line, fold_full_width
from service.mail.parse.headers import header_addresses, header_text
from service.mail.parse.message import Part, parse_message
from service.mail.parse.new_text import NewText
from service.mail.parse.removed_parts import unreadable_part
from service.mail.parse.robots import is_robot
from service.text.notify_urls import rejoin_hooks

_DELIVERED_TO = (
    "delivered-to",
    "x-original-to",
    "envelope-to",
    "x-envelope-to",
    "x-delivered-to",
    "x-forwarded-to",
    "x-rcpt-to",
)
_INLINE_PGP = re.compile(r"^-----BEGIN PGP MESSAGE-----", re.M)
_LANGUAGE_HEADERS = ("content-language", "accept-language", "x-accept-language")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}\b", re.I | re.ASCII)


def parse_mail(raw: bytes, envelope: Envelope) -> IncomingMail:
    """The new text is cut from the earlier mail only when it is asked for."""
    message = parse_message(raw)
    text = NewText(Body(message))
    return IncomingMail(
        **vars(read_headers(message, envelope)),
        robot=is_robot(text.body, envelope.sender),
        parts=lambda: map(rejoin_hooks, text.parts()),
        doubtful=text.doubtful,
        unreadable=partial(_unreadable, text),
    )


def read_headers(message: Part, envelope: Envelope) -> MailHeaders:
    senders = header_addresses(message, "from")
    sender_name, sender = senders[0] if len(senders) == 1 else ("", None)
    copied = header_addresses(message, "to") + header_addresses(message, "cc")
    delivered = [each for name in _DELIVERED_TO for each in header_addresses(message, name)]
    recipients = [clean_line(address).strip("<>").lower() for address in envelope.recipients]
    recipients += [each.address for each in delivered + copied]
    date, utc_offset = _date(header_text(message, "date"))
    return MailHeaders(
        sender=sender,
        sender_name=sender_name,
        copied=tuple({each.address: each for each in copied if each.address != sender}.values()),
        recipients=tuple(dict.fromkeys(filter(None, recipients))),
        subject=fold_full_width(header_text(message, "subject")),
        message_id=next(iter(_ids(header_text(message, "message-id"))), None),
        in_reply_to=_ids(header_text(message, "in-reply-to")),
        date=date,
        language=_language(message),
        utc_offset=utc_offset,
    )


def _unreadable(text: NewText) -> Unreadable | None:
    kind = unreadable_part(text.body.root)
    if kind == "encrypted" or _INLINE_PGP.search(text.body.plain):
        return "encrypted"
    # Outlook mostly sends the text beside `winmail.dat` too, and then nothing is locked away.
    return None if kind is None or any(text.parts()) else kind


def _ids(text: str) -> tuple[str, ...]:
    """Some senders encode a long id, fold it in the middle or leave out its brackets."""
    found = re.findall(r"<([^<>]*)>", text) or [word for word in text.split() if "@" in word]
    return tuple(filter(None, (each.replace(" ", "") for each in found)))


def _date(value: str) -> tuple[datetime | None, timedelta | None]:
    try:
        date = parsedate_to_datetime(value)
        return (date if date.tzinfo else date.replace(tzinfo=UTC)).astimezone(UTC), date.utcoffset()
    except (ValueError, OverflowError, IndexError):
        return None, None


def _language(message: Part) -> str | None:
    tags = (_LANGUAGE.match(message.get(name, "").replace("_", "-")) for name in _LANGUAGE_HEADERS)
    return next((tag[0] for tag in tags if tag), None)
