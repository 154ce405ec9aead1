"""Where every way in ends, and where a stored mail is read for the ruling on it."""

from hashlib import sha256

from service.commands import read_command
from service.inbox import queue as inbox
from service.inbox.incoming_mail import IncomingMail
from service.mail.addressing import answered_nonce, is_ours, nonces_in
from service.mail.envelope import Envelope
from service.mail.parse import Heading, fresh_text, read_bounce, read_heading, slim
from service.mail.probe import is_probe
from service.runtime.site import Site

_MOST_BOUNCED = 20


def receive(site: Site, raw: bytes, envelope: Envelope) -> None:
    """Returns once the mail is on disk. Attachments are not kept."""
    raw = slim(raw)
    heading = read_heading(raw, envelope)
    nonce = answered_nonce(site, heading)
    inbox.receive(site, raw, _fingerprint(raw, heading, nonce), nonce, envelope.sender == "")


def is_for_us(site: Site, raw: bytes) -> bool:
    """Whether a mail in somebody's personal mailbox is any of our business."""
    raw = slim(raw)
    heading = read_heading(raw, Envelope())
    if heading.robot:
        # Our own mail to the mailbox's owner bears a token too, and must stay unread for them.
        letter = read_mail(site, raw, null_sender=False)
        return is_probe(site, heading) or bool(
            letter.bounced_nonces or (letter.unsubscribes and answered_nonce(site, heading))
        )
    if answered_nonce(site, heading):
        return True
    lines = [heading.subject, *(line for part in fresh_text(raw) for line in part)]
    commands = (read_command(line, None) for line in lines)
    return any(command and command.verb == "new" for command in commands)


def read_mail(site: Site, raw: bytes, null_sender: bool) -> IncomingMail:
    heading = read_heading(raw, Envelope(sender="" if null_sender else None))
    bounce = read_bounce(raw) if heading.robot else None
    bounce = bounce if bounce and bounce.hard else None
    sender = heading.sender
    others = {
        person.address: person.name
        for person in heading.to
        if person.address != (sender and sender.address)
        and not is_ours(site.config, person.address)
    }
    return IncomingMail(
        sender=sender.address if sender else None,
        sender_name=sender.name if sender else "",
        copied=tuple((name, address) for address, name in others.items()),
        subject=heading.subject,
        message_id=heading.message_id,
        date=heading.date,
        language=heading.language,
        robot=heading.robot,
        parts=lambda: fresh_text(raw),
        bounced_nonces=nonces_in(site, bounce.mentions)[:_MOST_BOUNCED] if bounce else (),
        bounced_addresses=bounce.recipients if bounce else (),
    )


def _fingerprint(raw: bytes, heading: Heading, nonce: str | None) -> str:
    """Blind to what a second delivery changes: trace headers and line ends."""
    marks = ascii((nonce, heading.sender, heading.message_id, heading.date, heading.subject))
    # Some programs send no Message-ID, and then only the text tells two mails apart.
    body = b"" if heading.message_id else raw.replace(b"\r\n", b"\n").partition(b"\n\n")[2]
    return sha256(marks.encode() + b"".join(body.split())).hexdigest()
