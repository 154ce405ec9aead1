"""Storing a mail or a command before it is acknowledged, and waiting for the ruling on it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from sqlalchemy import bindparam
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col, select

from engine.chance import digest
from service.commands import Command
from service.messages import refusals
from service.messages.notices import Notice, from_json
from service.runtime.site import Job, Site
from service.store import InboxRow, OutboxRow, Way
from service.text.names import one_line

WAIT_SECONDS = 5
LONGEST_MOVE = 1000
"""A longer one is refused and not cut short, since half of a move may be another move."""

# The first try comes by a wake-up call. If that is lost, the sweep steps in after this.
_FIRST_RETRY_AFTER = timedelta(seconds=2)
_LOOK_AGAIN_SECONDS = 0.25
_LONGEST_TEXT = 2000
_LONGEST_PROMPT = 100

_TWIN = select(InboxRow.id).where(col(InboxRow.fingerprint).in_(bindparam("fingerprints")))
# One query is enough for the usual case: the first delivery of a reply.
_ANSWERED = (
    select(OutboxRow.match_id, OutboxRow.seat_id, OutboxRow.player_id, OutboxRow.prompt)
    .add_columns(col(OutboxRow.id).label("answers_id"))
    .where(col(OutboxRow.nonce) == bindparam("nonce"), ~_TWIN.exists())
)
_RULING = select(InboxRow.notices).filter_by(id=bindparam("row"))
_STORE_ONCE = {
    name: dialect.insert(InboxRow).on_conflict_do_nothing().returning(col(InboxRow.id))
    for name, dialect in (("sqlite", sqlite), ("postgresql", postgresql))
}


@dataclass(frozen=True)
class Origin:
    """Whom a command comes from, and about what. Whoever makes one has checked the token."""

    way: Way
    match_id: str | None = None
    seat_id: int | None = None
    player_id: int | None = None
    answers_id: int | None = None
    member_id: int | None = field(default=None, repr=False)  # see `_fingerprint`
    is_live: bool = field(default=False, repr=False)


class OriginGone(Exception):
    """The match, club or player of a command was deleted before the command could be stored."""


def submit(
    site: Site, origin: Origin, command: Command, prompt: str | None = None, key: str | None = None
) -> int:
    """Store a command and return its row's id. One `key` from one origin is stored once."""
    text = one_line(command.text[:_LONGEST_TEXT])
    prompt = one_line((prompt or "")[:_LONGEST_PROMPT]) or None
    asked = {"verb": command.verb, "text": text, "prompt": prompt}
    fingerprint = _fingerprint(origin, key) if key else None
    try:
        if row_id := _store_once(site, fingerprint, vars(origin) | asked):
            return row_id
    except IntegrityError:
        raise OriginGone from None
    with site.store.read() as session:
        twin = session.exec(select(InboxRow).where(InboxRow.fingerprint == fingerprint)).one()
    if any(getattr(twin, column) != value for column, value in asked.items()):
        raise refusals.KeyReused()
    return twin.id


def receive(
    site: Site, raw: bytes, fingerprints: Sequence[str], nonce: str | None, null_sender: bool
) -> int:
    """Store a mail once, and return its row's id. `nonce` names the mail of ours that it answers.

    It is stored under the first fingerprint. An earlier release may have used one of the others.
    """
    # Where we hold no such mail the nonce is kept, since it may have come in the envelope alone.
    row = unlinked = {"way": Way.MAIL, "raw": raw, "null_sender": null_sender, "text": nonce or ""}
    params = {"fingerprints": fingerprints, "nonce": nonce}
    with site.store.read() as session:
        if nonce and (link := session.connection().execute(_ANSWERED, params).mappings().first()):
            row = {**unlinked, **link, "text": ""}
        elif twin_id := session.exec(_TWIN, params=params).first():
            return twin_id
    try:
        row_id = _store_once(site, fingerprints[0], row)
    except IntegrityError:
        # What it answers was pruned a moment ago. Its ruling will say so.
        row_id = _store_once(site, fingerprints[0], unlinked)
    if row_id:
        return row_id
    with site.store.read() as session:
        return session.exec(_TWIN, params=params).all()[0]


def submitted(session: Session, origin: Origin, key: str) -> InboxRow | None:
    """The command that was stored under this key."""
    stored = select(InboxRow).where(InboxRow.fingerprint == _fingerprint(origin, key))
    return session.exec(stored).first()


def ruling_on(site: Site, inbox_id: int) -> list[Notice] | None:
    with site.store.read() as session:
        stored = session.connection().scalar(_RULING, {"row": inbox_id})
    return None if stored is None else from_json(stored)


def await_ruling(site: Site, inbox_id: int, seconds: float = WAIT_SECONDS) -> list[Notice] | None:
    """`None` means stored but not yet ruled on."""
    give_up = time.monotonic() + seconds
    while True:
        site.wake.await_ruled(inbox_id, min(seconds, _LOOK_AGAIN_SECONDS))
        ruling = ruling_on(site, inbox_id)
        if ruling is not None or time.monotonic() >= give_up:
            return ruling


def find_mail(session: Session, nonce: str) -> OutboxRow | None:
    return session.exec(select(OutboxRow).where(OutboxRow.nonce == nonce)).first()


def _fingerprint(origin: Origin, key: str) -> str:
    # Stored, so the names of `Origin`, `Way` and their fields cannot change.
    return digest(ascii((origin, key)))


def _store_once(site: Site, fingerprint: str | None, row: dict[str, Any]) -> int | None:
    """The new row's id, or `None` if one with this fingerprint is there already."""
    now = site.now()
    # Stored with its first try counted, which spares every move a commit.
    row |= {
        "fingerprint": fingerprint,
        "received_at": now,
        "tries": 1,
        "due_at": now + _FIRST_RETRY_AFTER,
    }
    with site.store.write() as session:
        row_id: int | None = session.connection().scalar(_STORE_ONCE[site.store.engine.name], row)
    if row_id:
        site.wake(Job.RULE, row_id)
    return row_id
