"""Stores a mail that has arrived, and reads a stored mail when its turn comes."""

import re
from dataclasses import replace
from hashlib import sha256

from service.inbox import queue as inbox
from service.inbox.incoming_mail import IncomingMail, MailHeaders
from service.mail.addressing import answered_nonce, is_ours, nonces_in
from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, read_bounce, read_headers, stored_form
from service.runtime.site import Site

_MAX_BOUNCED = 20
_GATEWAY_TAG = re.compile(r"\[[^][]*\]:? ?")


def receive(site: Site, raw: bytes, envelope: Envelope) -> None:
    """Returns once the mail is on disk."""
    store(site, raw, envelope)


def store(site: Site, raw: bytes, envelope: Envelope) -> int:
    """The mail's inbox row, which a repeat shares with the first. Attachments are not kept."""
    raw, message = stored_form(raw)
    mail = read_headers(message, envelope)
    nonce = answered_nonce(site, mail)
    return inbox.receive(site, raw, fingerprints(raw, mail, nonce), nonce, envelope.sender == "")


def read_mail(site: Site, raw: bytes, null_sender: bool) -> IncomingMail:
    """Parses a stored mail, and adds what depends on this site's address and tokens."""
    mail = parse_mail(raw, Envelope(sender="" if null_sender else None))
    if mail.robot and (bounce := read_bounce(raw)) and bounce.cause:
        mail = replace(
            mail,
            bounce_cause=bounce.cause,
            bounce_reason=bounce.reason,
            bounced_nonces=nonces_in(site, bounce.mentions)[:_MAX_BOUNCED],
            bounced_addresses=bounce.recipients,
        )
    others = tuple(each for each in mail.copied if not is_ours(site.config, each.address))
    return replace(mail, copied=others)


def fingerprints(raw: bytes, mail: MailHeaders, nonce: str | None) -> list[str]:
    """Two deliveries of a mail share the first. The rest are how release 0.1.0 may have stored it.

    On the way, a gateway may tag the subject and the sender's name, and put a banner in the text.
    """
    if not mail.message_id:
        return [_full_fingerprint(raw, mail, nonce)]
    date = mail.date and mail.date.isoformat()
    brief = sha256(ascii((nonce, mail.sender, mail.message_id, date)).encode()).hexdigest()
    untagged = replace(mail, subject=_GATEWAY_TAG.sub("", mail.subject, count=1))
    return [brief, *(_full_fingerprint(raw, each, nonce) for each in (mail, untagged))]


def _full_fingerprint(raw: bytes, mail: MailHeaders, nonce: str | None) -> str:
    """Fingerprints are stored, so the hashed text must stay exactly as release 0.1.0 wrote it."""
    sender = mail.sender and f"Person(name={mail.sender_name!a}, address={mail.sender!a})"
    headers = f"({nonce!a}, {sender}, {mail.message_id!a}, {mail.date!a}, {mail.subject!a})"
    # Some programs send no Message-ID, and then only the text tells two mails apart.
    body = b"" if mail.message_id else raw.replace(b"\r\n", b"\n").partition(b"\n\n")[2]
    return sha256(headers.encode() + b"".join(body.split())).hexdigest()
