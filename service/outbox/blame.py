"""Whether a refused mail points to its recipient or to the relay, judged by how other mail fares.

The reply cannot tell: a spent quota and a bad address may get the same code and the same words.
So we keep a note of each player whose mail has been refused since the relay last accepted any.
"""

from datetime import datetime
from enum import Enum, auto

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, or_, select

from service.store import Delivery, OutboxRow, SiteValue

# A note is a site value named `refused:PLAYER:worked` or `refused:PLAYER:unproven`.
_NOTE = "refused:"
_WORKED, _UNPROVEN = "worked", "unproven"
_NAME = col(SiteValue.name)
_FORGET_NOTES = delete(SiteValue).where(
    _NAME.startswith(_NOTE), col(SiteValue.value) <= bindparam("until")
)


class Blame(Enum):
    RECIPIENT = auto()  # The relay has accepted other mail since it refused this one, and is up.
    RELAY = auto()  # It refuses this address and another, and both worked until now.
    UNKNOWN = auto()


def note_refusal(session: Session, row: OutboxRow, now: datetime) -> Blame:
    mine = f"{_NOTE}{row.player_id}:"
    note = session.exec(select(SiteValue.name).where(_NAME.startswith(mine))).first()
    if note is None and not row.deferrals:
        note = mine + (_WORKED if _worked_until_now(session, row) else _UNPROVEN)
        session.add(SiteValue(name=note, value=_sortable(now)))
    # Anyone can type addresses that never work, so those neither start nor prolong a pause.
    worked = select(SiteValue.name).where(_NAME.like(f"{_NOTE}%:{_WORKED}"))
    if len(session.exec(worked.limit(2)).all()) == 2:
        return Blame.RELAY if note == mine + _WORKED else Blame.UNKNOWN
    return Blame.UNKNOWN if note else Blame.RECIPIENT


def note_accepted(session: Session, row: OutboxRow) -> None:
    """Notes made while this mail was being sent stay: it may have been the last of the quota."""
    assert row.tried_at
    session.connection().execute(_FORGET_NOTES, {"until": _sortable(row.tried_at)})


def _worked_until_now(session: Session, row: OutboxRow) -> bool:
    tried = select(OutboxRow.delivery).where(
        OutboxRow.address == row.address,
        or_(OutboxRow.delivery == Delivery.SENT, OutboxRow.deferrals > 0),
    )
    return session.exec(tried.order_by(col(OutboxRow.id).desc()).limit(1)).first() == Delivery.SENT


def _sortable(moment: datetime) -> str:
    return f"{moment.timestamp():.6f}"
