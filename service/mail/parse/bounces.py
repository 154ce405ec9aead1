"""Reads a mail server's notice that a mail was not delivered."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from service.inbox.incoming_mail import BounceCause
from service.mail.envelope import Rejected
from service.mail.parse.body import Body
from service.mail.parse.bounce_causes import blamed, has_code
from service.mail.parse.characters import clean_line
from service.mail.parse.headers import header_text
from service.mail.parse.html_text import html_lines
from service.mail.parse.message import Part, parse_message
from service.mail.parse.robots import (
    is_auto_reply,
    is_delivery_notice,
    is_from_mail_server,
    report_type,
)

MAX_REASON_LENGTH = 160
# A server's own words come first. What follows them is advice, or a copy of our mail.
_MAX_NOTICE_LENGTH = 8000

_ADDRESS = re.compile(r"(?<![\w.+=%-])[\w.+=%-]{1,200}@[\w-][\w.-]{0,252}", re.ASCII)
_NAMED_ADDRESS = re.compile(rf"<?{_ADDRESS.pattern}>?(?:\.\.\.|:)?", re.ASCII)
_ID = re.compile(r"<([!-;=?A-~]{1,200}@[!-;=?A-~]{1,253})>")
# As a token stands in a subject, and in the subject of a mailto link.
_BRACKETED = re.compile(r"(?:\[|%5b)([a-z0-9]{1,64})(?:\]|%5d)")
_NAMING_HEADERS = ("to", "subject", "in-reply-to", "references", "x-original-message-id")

_RECIPIENT = re.compile(r"^(?:final|original)-recipient ?:(.*)", re.I | re.M)
_ACTION = re.compile(r"^action ?: *(\w+)", re.I | re.M)
_STATUS = re.compile(r"^status ?: *(.*)", re.I | re.M)
# Not every server indents the lines that continue this field.
_DIAGNOSTIC = re.compile(
    r"^diagnostic-code ?: *(?:[\w-]+ ?;)?(.*(?:\n(?![a-z-]+:).*)*)", re.I | re.M
)
_DELIVERED = ("delivered", "relayed", "expanded", "deliverable")

_COPY_BEGINS = re.compile(
    r"^[ >]{0,8}(?:received|return-path|dkim-signature|message-id|mime-version|reply-to):"
    r"|^[-=* ]{0,40}(?:original|unsent|returned) (?:message|mail)(?: follows)?[-=*.: ]*$",
    re.I | re.M,
)
_OUR_SUBJECT = re.compile(r"^[ \t]*(?:subject|件名) ?:.*", re.I | re.M)
_NOT_DELIVERED = re.compile(r"not be delivered|not (?:sent|delivered)|送信できません", re.I)
_DELAY_SUBJECT = re.compile(r"(?:mail |message )?(?:delivery )?delay|warning|.{0,40}\(delay", re.I)
_DELAY = re.compile(
    r"warning (?:message )?only|only a warning|(?:has been|is) delayed|delivery incomplete"
    r"|(?:will|keep|still) (?:be |being |keep |continue to )?(?:re)?tr(?:y|ied)"
    r"|not (?:yet (?:been )?delivered|been delivered yet)|attempts will continue"
    r"|再送を(?:試み|続け)ます",
    re.I,
)
_GAVE_UP = re.compile(r"permanent (?:error|fail|fatal)|failed permanently|given up", re.I)
# Of a mail with several recipients, the gravest outcome is the one reported.
_GRAVEST_FIRST = (BounceCause.ADDRESS, BounceCause.LIMIT, BounceCause.OTHER, None)


@dataclass(frozen=True)
class Bounce:
    cause: BounceCause | None
    """`None` if the mail is only delayed."""
    reason: str
    """The server's words, as one short line without addresses."""
    recipients: tuple[str, ...]
    """In lower case. Only the addresses that failed for this cause."""
    mentions: tuple[str, ...]
    """Whatever may hold a token in the notice and the returned headers, in lower case."""


class _Failure(NamedTuple):
    cause: BounceCause | None
    reason: str
    recipients: list[str]


def read_bounce(raw: bytes) -> Bounce | None:
    """`None` unless this is a notice of failed or delayed delivery."""
    message = parse_message(raw)
    body = Body(message)
    if not (body.delivery_status or _is_prose_notice(message, body)):
        return None
    text = body.plain or "\n".join(line.text for line in html_lines(body.html))
    failures = _failures(message, body.delivery_status, _servers_words(text))
    if not failures:
        return None
    cause, reason, _ = min(failures, key=lambda each: _GRAVEST_FIRST.index(each.cause))
    recipients = (name for each in failures if each.cause is cause for name in each.recipients)
    own = [header_text(message, name) for name in _NAMING_HEADERS]
    returned = body.returned_headers, _subject_in(body.returned_headers)
    everything = "\n".join([*own, text, body.delivery_status, *returned]).lower()
    mentions = _addresses(everything) + _ID.findall(everything) + _BRACKETED.findall(everything)
    return Bounce(cause, _short(reason), _distinct(recipients), _distinct(mentions))


def _subject_in(headers: str) -> str:
    try:
        return header_text(parse_message(headers.encode()), "subject")
    except Rejected:
        return ""


def _is_prose_notice(message: Part, body: Body) -> bool:
    """Read receipts and complaints are reports too, but not about delivery."""
    if is_auto_reply(message) or not report_type(message).endswith("delivery-status"):
        return False
    if is_from_mail_server(message):
        return True
    # Away notes have the null sender too, but do not return our mail.
    returns_mail = is_delivery_notice(message) and body.returned_headers
    return bool(returns_mail and _NOT_DELIVERED.search(body.plain))


def _servers_words(text: str) -> str:
    """Our own subject and text hold whatever players typed, and must not pass for the server's."""
    return _OUR_SUBJECT.sub("", _COPY_BEGINS.split(text[:_MAX_NOTICE_LENGTH], maxsplit=1)[0])


def _failures(message: Part, status: str, notice: str) -> list[_Failure]:
    blocks = [block for block in re.split(r"\n[ \t]*\n", status or notice) if _ACTION.search(block)]
    if not blocks:
        return [_from_prose(message, notice)]
    failed = [block for block in blocks if _first(_ACTION, block).lower() not in _DELIVERED]
    return [_from_report(block, notice if len(blocks) == 1 else "") for block in failed]


def _from_report(block: str, notice: str) -> _Failure:
    """One recipient's fields in an RFC 3464 report. The prose counts if they name no cause."""
    status, diagnostic = _first(_STATUS, block), _first(_DIAGNOSTIC, block)
    recipients = _addresses(" ".join(_RECIPIENT.findall(block)))
    reason = diagnostic or _telling_line(notice) or status
    if _first(_ACTION, block).lower().startswith("delay"):
        return _Failure(None, reason, recipients)
    fields = f"{status}\n{diagnostic}"
    cause, with_prose = blamed(fields), blamed(f"{fields}\n{notice}")
    if cause is None or (cause is BounceCause.OTHER and with_prose is BounceCause.LIMIT):
        cause = with_prose
    return _Failure(cause or BounceCause.OTHER, reason, recipients)


def _from_prose(message: Part, notice: str) -> _Failure:
    subject = header_text(message, "subject")
    recipients = _addresses(header_text(message, "x-failed-recipients")) or _addresses(notice)
    reason, words = _telling_line(notice), " ".join(notice.split())
    if _DELAY_SUBJECT.match(subject) or (_DELAY.search(words) and not _GAVE_UP.search(words)):
        return _Failure(None, reason, recipients)
    return _Failure(blamed(notice) or BounceCause.OTHER, reason, recipients)


def _telling_line(notice: str) -> str:
    """The line with the server's reply, or with the cause in words; or else all of them."""
    lines = [line for line in notice.split("\n") if line.strip()]
    return next(filter(has_code, lines), "") or next(filter(blamed, lines), notice.strip())


def _short(reason: str) -> str:
    """An address may hold a reply token, and the delivery log names the recipient anyway."""
    line = clean_line(_NAMED_ADDRESS.sub(" ", reason))
    return line if len(line) <= MAX_REASON_LENGTH else line[: MAX_REASON_LENGTH - 1] + "…"


def _first(field: re.Pattern[str], block: str) -> str:
    found = field.search(block)
    return found[1].strip() if found else ""


def _addresses(text: str) -> list[str]:
    return [address.rstrip(".").lower() for address in _ADDRESS.findall(text)]


def _distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))
