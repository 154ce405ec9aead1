"""Storing a mail or a command before it is acknowledged, and waiting for the ruling on it."""

import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, select

from engine import Json, Refusal
from engine.chance import digest
from service.commands import Command
from service.runtime.site import Job, Site
from service.store import InboxRow, OutboxRow, Query, Session, Way
from service.text.names import one_line

PATIENCE_SECONDS = 5
LONGEST_MOVE = 1000
"""A longer one is refused and not cut short, since half of a move may be another move."""

# The first try comes by a wake-up call. If that is lost, the sweep steps in after this.
_FIRST_LEASE = timedelta(seconds=2)
_LOOK_AGAIN_SECONDS = 0.25
_LONGEST_TEXT = 2000
_LONGEST_PROMPT = 100

_MAIL = select(OutboxRow).where(OutboxRow.nonce == bindparam("nonce"))
_FROM_ANSWERED = {
    "answers_id": OutboxRow.id,
    "prompt": OutboxRow.prompt,
    "match_id": OutboxRow.match_id,
    "seat_id": OutboxRow.seat_id,
    "player_id": OutboxRow.player_id,
}
_ANSWERED = Query(_MAIL.with_only_columns(*map(col, _FROM_ANSWERED.values())))
_STORED = Query(select(InboxRow).where(InboxRow.fingerprint == bindparam("fingerprint")))
_REMARKS = Query(select(InboxRow.remarks).where(InboxRow.id == bindparam("id")))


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
    asked = {"verb": command.verb, "text": text, "prompt": prompt}
    fingerprint = _fingerprint(origin, key) if key else None
    if row_id := _store_once(site, fingerprint, vars(origin) | asked):
        return row_id
    [twin] = site.store.ask(_STORED, fingerprint=fingerprint)
    if any(getattr(twin, column) != value for column, value in asked.items()):
        raise Refusal("key-reused")
    return int(twin.id)


def receive(site: Site, raw: bytes, fingerprint: str, nonce: str | None, null_sender: bool) -> None:
    """Store a mail. `nonce` names the mail of ours that it answers."""
    row = {"way": Way.MAIL, "raw": raw, "null_sender": null_sender}
    for answered in site.store.ask(_ANSWERED, nonce=nonce) if nonce else ():
        row |= zip(_FROM_ANSWERED, answered, strict=True)
    _store_once(site, fingerprint, row)


def submitted(session: Session, origin: Origin, key: str) -> InboxRow | None:
    """A copy of the command that was stored under this key."""
    return session.fetch_first(_STORED, fingerprint=_fingerprint(origin, key))


def ruling_on(site: Site, inbox_id: int) -> Ruling | None:
    found = site.store.ask(_REMARKS, id=inbox_id)
    return next((Ruling(remarks) for remarks in found if remarks is not None), None)


def await_ruling(site: Site, inbox_id: int, seconds: float = PATIENCE_SECONDS) -> Ruling | None:
    """`None` means stored but not yet ruled on."""
    give_up = time.monotonic() + seconds
    while True:
        site.wake.await_ruled(inbox_id, min(seconds, _LOOK_AGAIN_SECONDS))
        ruling = ruling_on(site, inbox_id)
        if ruling or time.monotonic() >= give_up:
            return ruling


def find_mail(session: Session, nonce: str) -> OutboxRow | None:
    return session.exec(_MAIL, params={"nonce": nonce}).first()


def _fingerprint(origin: Origin, key: str) -> str:
    return digest(ascii((origin, key)))


def _store_once(site: Site, fingerprint: str | None, row: dict[str, Any]) -> int | None:
    """The new row's id, or `None` if one with this fingerprint is there already."""
    now = site.now()
    # Stored with its first try counted, which spares every move a commit.
    row |= {
        "fingerprint": fingerprint,
        "received_at": now,
        "tries": 1,
        "due_at": now + _FIRST_LEASE,
    }
    if row_id := site.store.put(InboxRow, **row):
        site.wake(Job.RULE, row_id)
    return row_id
