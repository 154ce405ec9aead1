"""A mail program just big enough to read and answer the mail in the mailroom."""

import time
from dataclasses import dataclass
from datetime import datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from hashlib import sha256

from sqlmodel import col, func, select

from service.runtime.site import Site
from service.store import Delivery, InboxRow, MailroomMail, OutboxRow, Seat

_MAX_SHOWN = 30
_MAX_MAILBOXES = 200
_MAX_WAIT_SECONDS = 3


@dataclass(frozen=True)
class Delivered:
    id: int
    address: str
    at: datetime
    message: EmailMessage

    @property
    def subject(self) -> str:
        return str(self.message["Subject"])

    @property
    def reply_to(self) -> str:
        return parseaddr(self.message["Reply-To"])[1]

    @property
    def text(self) -> str:
        return self._body("plain")

    @property
    def html(self) -> str:
        return self._body("html")

    def reply(self, typed: str) -> bytes:
        """The same text twice in a second gets one Message-ID, so a double click counts once."""
        date = formatdate()
        digest = sha256(f"{self.id} {date} {typed}".encode()).hexdigest()
        reply = EmailMessage(policy.SMTPUTF8)
        reply["From"], reply["To"], reply["Date"] = self.address, self.reply_to, date
        reply["Subject"], reply["Message-ID"] = f"Re: {self.subject}", f"<{digest}@mailroom>"
        reply["In-Reply-To"] = self.message["Message-ID"]
        quoted = "".join(f"> {line}\n" for line in self.text.splitlines())
        reply.set_content(f"{typed}\n\n{quoted}")
        return reply.as_bytes()

    def _body(self, subtype: str) -> str:
        part = self.message.get_body((subtype,))
        return str(part.get_content()) if part else ""


def addresses(site: Site) -> list[str]:
    """Whoever got mail last comes first."""
    by_latest = select(MailroomMail.address).group_by(col(MailroomMail.address))
    with site.store.read() as session:
        return list(
            session.exec(by_latest.order_by(func.max(MailroomMail.id).desc()).limit(_MAX_MAILBOXES))
        )


def mails_to(site: Site, address: str) -> list[Delivered]:
    theirs = select(MailroomMail).where(MailroomMail.address == address)
    with site.store.read() as session:
        rows = session.exec(theirs.order_by(col(MailroomMail.id).desc()).limit(_MAX_SHOWN))
        return [_parsed(row) for row in rows]


def mail(site: Site, mail_id: int) -> Delivered | None:
    with site.store.read() as session:
        row = session.get(MailroomMail, mail_id)
        return _parsed(row) if row else None


def latest(site: Site) -> int:
    with site.store.read() as session:
        return session.exec(select(func.max(MailroomMail.id))).one() or 0


def wait_until_idle(site: Site) -> None:
    """Give the ruling, the bots and the mail a moment, so that the next page shows the answer."""
    busy = (
        select(InboxRow.id).where(col(InboxRow.due_at).is_not(None), InboxRow.tries > 0),
        select(Seat.id).where(col(Seat.due_at).is_not(None), col(Seat.clock_from).is_(None)),
        select(OutboxRow.id).where(
            col(OutboxRow.due_at).is_not(None), OutboxRow.delivery != Delivery.DEFERRED
        ),
    )
    give_up = time.monotonic() + _MAX_WAIT_SECONDS
    while time.monotonic() < give_up:
        with site.store.read() as session:
            if not any(session.exec(work.limit(1)).first() for work in busy):
                return
        time.sleep(0.03)


def _parsed(row: MailroomMail) -> Delivered:
    return Delivered(
        row.id, row.address, row.at, message_from_bytes(row.raw, policy=policy.default)
    )
