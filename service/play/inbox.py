"""Storing a mail or a command before it is acknowledged, and waiting for the ruling on it."""

import time
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, select

from engine import Json, Refusal
from engine.chance import digest
from service.play.commands import Command
from service.play.people import one_line
from service.play.site import Job, Site
from service.store import InboxRow, OutboxRow, Way

PATIENCE_SECONDS = 5

# The first try comes by a wake-up call. If that is lost, the sweep steps in after this.
_FIRST_LEASE = timedelta(seconds=2)
_LOOK_AGAIN_SECONDS = 0.25
_LONGEST_TEXT = 2000
_LONGEST_PROMPT = 100

_MAIL = select(OutboxRow).where(OutboxRow.nonce == bindparam("nonce"))
_REMARKS = select(InboxRow.remarks).where(InboxRow.id == bindparam("id"))


@dataclass(frozen=True)
class Origin:
    """Whom a command comes from, and about what. Whoever makes one has checked the token."""

    way: Way
    match_id: str | None = None
    seat_id: int | None = None
    player_id: int | None = None
    answers_id: int | None = None


@dataclass(frozen=True)
class Ruling:
    remarks: list[Json]

    @property
    def refusal(self) -> Json | None:
        return self.find("refused")

    def find(self, kind: str) -> Json | None:
        return next((remark for remark in self.remarks if remark["kind"] == kind), None)


def submit(
    site: Site, origin: Origin, command: Command, prompt: str | None = None, key: str | None = None
) -> int:
    """Store a command and return its row's id. One `key` from one origin is stored once."""
    text = one_line(command.text[:_LONGEST_TEXT])
    prompt = one_line((prompt or "")[:_LONGEST_PROMPT]) or None
    row = InboxRow(
        **vars(origin),
        fingerprint=_fingerprint(origin, key) if key else None,
        received_at=site.now(),
        prompt=prompt,
        verb=command.verb,
        text=text,
    )
    stored = _store_once(site, row)
    if (stored.verb, stored.text, stored.prompt) != (command.verb, text, prompt):
        raise Refusal("key-reused")
    return stored.id


def receive(site: Site, raw: bytes, fingerprint: str, nonce: str | None, null_sender: bool) -> None:
    """Store a mail. `nonce` names the mail of ours that it answers."""
    row = InboxRow(
        way=Way.MAIL,
        fingerprint=fingerprint,
        received_at=site.now(),
        raw=raw,
        null_sender=null_sender,
    )
    _store_once(site, row, nonce)


def submitted(session: Session, origin: Origin, key: str) -> InboxRow | None:
    """The command that was stored under this key."""
    named = select(InboxRow).where(InboxRow.fingerprint == _fingerprint(origin, key))
    return session.exec(named).first()


def ruling_on(site: Site, inbox_id: int) -> Ruling | None:
    with site.store.read() as session:
        remarks = session.connection().scalar(_REMARKS, {"id": inbox_id})
    return None if remarks is None else Ruling(remarks)


def await_ruling(site: Site, inbox_id: int, seconds: float = PATIENCE_SECONDS) -> Ruling | None:
    """`None` means stored but not yet ruled on."""
    give_up = time.monotonic() + seconds
    while True:
        site.wake.await_ruled(inbox_id, min(seconds, _LOOK_AGAIN_SECONDS))
        ruling = ruling_on(site, inbox_id)
        if ruling or time.monotonic() >= give_up:
            return ruling


def mail_named(session: Session, nonce: str) -> OutboxRow | None:
    return session.exec(_MAIL, params={"nonce": nonce}).first()


def _fingerprint(origin: Origin, key: str) -> str:
    return digest(ascii((origin, key)))


def _store_once(site: Site, row: InboxRow, nonce: str | None = None) -> InboxRow:
    # Stored with its first try counted, which spares every move a commit.
    row.tries, row.due_at = 1, row.received_at + _FIRST_LEASE
    try:
        with site.store.write() as session:
            if nonce and (mail := mail_named(session, nonce)):
                row.answers_id, row.prompt = mail.id, mail.prompt
                row.match_id, row.seat_id = mail.match_id, mail.seat_id
                row.player_id = mail.player_id
            session.add(row)
    except IntegrityError:
        if row.fingerprint is None:
            raise
        with site.store.read() as session:
            twin = select(InboxRow).where(InboxRow.fingerprint == row.fingerprint)
            return session.exec(twin).one()
    site.wake(Job.RULE, row.id)
    return row
