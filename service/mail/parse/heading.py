"""Who wrote a mail, to whom and in answer to what."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from service.mail.envelope import Envelope
from service.mail.parse.address_lists import Person, read_people
from service.mail.parse.automatic import is_robot
from service.mail.parse.characters import clean_line, narrow
from service.mail.parse.headers import Headers, decode_words, read_headers

_DELIVERED_TO = (
    "delivered-to",
    "x-original-to",
    "envelope-to",
    "x-envelope-to",
    "x-delivered-to",
    "x-forwarded-to",
    "x-rcpt-to",
)
_LANGUAGE_HEADERS = ("content-language", "accept-language", "x-accept-language")
_LANGUAGE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8}){0,3}\b", re.I | re.ASCII)


@dataclass(frozen=True)
class Heading:
    """Addresses are in lower case, and ids have no angle brackets."""

    sender: Person | None
    """`None` if From names nobody, or several."""
    to: tuple[Person, ...]
    """To, then Cc."""
    recipients: tuple[str, ...]
    """Every address that the mail may have reached us by, the most trustworthy first."""
    subject: str
    message_id: str | None
    in_reply_to: tuple[str, ...]
    date: datetime | None
    language: str | None
    """The first language tag that the sender's client names, such as `ja-JP`."""
    robot: bool


def read_heading(raw: bytes, envelope: Envelope) -> Heading:
    headers = read_headers(raw)
    senders = list(read_people(headers.all("from")))
    to = tuple(read_people(headers.all("to") + headers.all("cc")))
    delivered = read_people(value for name in _DELIVERED_TO for value in headers.all(name))
    recipients = [clean_line(address).strip("<>").lower() for address in envelope.recipients]
    recipients += [person.address for person in (*delivered, *to)]
    subject = narrow(decode_words(headers.get("subject")))
    return Heading(
        sender=senders[0] if len(senders) == 1 else None,
        to=to,
        recipients=tuple(dict.fromkeys(filter(None, recipients))),
        subject=subject,
        message_id=next(iter(_ids(headers.get("message-id"))), None),
        in_reply_to=_ids(headers.get("in-reply-to")),
        date=_date(headers.get("date")),
        language=_language(headers),
        robot=is_robot(headers, envelope.sender),
    )


def _ids(value: str) -> tuple[str, ...]:
    """Some senders encode a long id, fold it in the middle or leave out its brackets."""
    text = decode_words(value)
    found = re.findall(r"<([^<>]*)>", text) or [word for word in text.split() if "@" in word]
    return tuple(filter(None, (each.replace(" ", "") for each in found)))


def _date(value: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(value)
        return (date if date.tzinfo else date.replace(tzinfo=UTC)).astimezone(UTC)
    except (ValueError, OverflowError, IndexError):
        return None


def _language(headers: Headers) -> str | None:
    tags = (_LANGUAGE.match(headers.get(name).replace("_", "-")) for name in _LANGUAGE_HEADERS)
    return next((tag[0] for tag in tags if tag), None)
