"""Stores a mail that has arrived, and reads a stored mail when its turn comes."""

from dataclasses import replace
from hashlib import sha256

from service.commands import read_command
from service.inbox import queue as inbox
from service.inbox.incoming_mail import BounceCause, IncomingMail
from service.mail.addressing import answered_nonce, is_ours, nonces_in
from service.mail.envelope import Envelope
from service.mail.parse import parse_mail, read_bounce, without_attachments
from service.mail.probe import is_probe
from service.runtime.site import Site

_MAX_BOUNCED = 20


def receive(site: Site, raw: bytes, envelope: Envelope) -> None:
    """Returns once the mail is on disk. Attachments are not kept."""
    raw = without_attachments(raw)
    mail = parse_mail(raw, envelope)
    nonce = answered_nonce(site, mail)
    inbox.receive(site, raw, fingerprint(raw, mail, nonce), nonce, envelope.sender == "")


def is_for_us(site: Site, raw: bytes) -> bool:
    """Whether a mail in somebody's personal mailbox is meant for this service."""
    mail = read_mail(site, without_attachments(raw), null_sender=False)
    is_reply = answered_nonce(site, mail) is not None
    if mail.robot:
        # Our own mail to the mailbox's owner has a token too, and must stay unread for them.
        return (
            is_probe(site, mail)
            or bool(mail.bounced_nonces)
            or mail.bounce_cause is BounceCause.LIMIT
            or (is_reply and mail.unsubscribes)
        )
    if is_reply:
        return True
    lines = [mail.subject, *(line for part in mail.parts() for line in part)]
    commands = (read_command(line, None) for line in lines)
    return any(command and command.verb == "new" for command in commands)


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


def fingerprint(raw: bytes, mail: IncomingMail, nonce: str | None) -> str:
    """The same for two deliveries of a mail, whose trace headers and line ends may differ.

    Fingerprints are stored, so the hashed text must stay exactly as release 0.1.0 wrote it.
    """
    sender = mail.sender and f"Person(name={mail.sender_name!a}, address={mail.sender!a})"
    headers = f"({nonce!a}, {sender}, {mail.message_id!a}, {mail.date!a}, {mail.subject!a})"
    # Some programs send no Message-ID, and then only the text tells two mails apart.
    body = b"" if mail.message_id else raw.replace(b"\r\n", b"\n").partition(b"\n\n")[2]
    return sha256(headers.encode() + b"".join(body.split())).hexdigest()
