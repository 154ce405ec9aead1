"""Whoever has just moved on a live page will see their next turn there, so word of it waits."""

from datetime import datetime, timedelta
from typing import Any

from service.store import Delivery, MailKind, Seat

HELD_FOR_QUICK_PLAY = "The player has just moved on a live page"

_JUST_NOW = timedelta(minutes=5)
_WAIT = timedelta(minutes=2)


def held_in_quick_play(kind: MailKind, seat: Seat, now: datetime) -> dict[str, Any]:
    """The columns that make a new outbox row wait, if it should."""
    is_watching = seat.moved_live_at and now - seat.moved_live_at <= _JUST_NOW
    if not (kind == MailKind.TURN and is_watching):
        return {}
    return {"delivery": Delivery.DEFERRED, "error": HELD_FOR_QUICK_PLAY, "due_at": now + _WAIT}
