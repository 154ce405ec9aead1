"""The mail that the site sends itself, to check sending, receiving, and what the relay changes.

It is stored like any other mail, and never answered because it is marked as automatic.
"""

from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime

from service.inbox.incoming_mail import IncomingMail
from service.mail.addressing import answered_nonce, message_id, reply_address, subject_line
from service.mail.parse import read_bounce
from service.mail.parse.headers import header_text
from service.mail.parse.message import parse_message
from service.runtime.site import Config, Site
from service.runtime.tokens import Purpose, new_nonce

_MARK = "roundtrip"
_PLACES = ("reply-to", "message-id", "subject")


@dataclass(frozen=True)
class Kept:
    """Which of the places that carry a token to a player came through with it."""

    reply_to: bool
    message_id: bool
    subject: bool


def new_probe(site: Site) -> tuple[str, bytes]:
    """The token and the mail. The mail carries the token as a player's reply would."""
    token = site.tokens.issue(Purpose.REPLY, _MARK + new_nonce()[len(_MARK) :])
    return token, probe_mail(site.config, token, reply_address(site.config, token), site.now())


def probe_mail(config: Config, token: str, to: str, now: datetime) -> bytes:
    mail = EmailMessage(policy.SMTP.clone(max_line_length=998))
    mail["From"], mail["To"] = config.address, to
    mail["Reply-To"] = reply_address(config, token)
    mail["Subject"] = subject_line(config, token, "Ghostpost's round trip")
    mail["Date"] = format_datetime(now)
    mail["Message-ID"] = message_id(config, token)
    mail["In-Reply-To"] = message_id(config, f"{token}.earlier")
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content("Ghostpost sent this mail to itself, as a check. You can delete it.")
    return mail.as_bytes()


def is_probe_mail(raw: bytes, token: str) -> bool:
    """The probe itself, and not a bounce that quotes it."""
    return token.encode() in raw.lower() and read_bounce(raw) is None


def kept_in(raw: bytes, token: str) -> Kept:
    mail = parse_message(raw)
    return Kept(*(token in header_text(mail, name).lower() for name in _PLACES))


def is_probe(site: Site, mail: IncomingMail) -> bool:
    return (answered_nonce(site, mail) or "").startswith(_MARK)
