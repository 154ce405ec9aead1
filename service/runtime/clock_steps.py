"""Carrying on after the system clock has been set back.

Waits keep their length, and what has happened keeps its order. A deadline keeps the time that its
player was told, so they gain the step. A step forward needs nothing here: it counts as downtime.
"""

import logging
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import or_, true
from sqlmodel import Session, col, func, select, update

from service.runtime.downtime import SILENT_AFTER, SWEEP, set_heartbeats_back
from service.runtime.site import Site
from service.store import (
    Delivery,
    Heartbeat,
    InboxRow,
    OutboxPause,
    OutboxRow,
    Player,
    RateLimitUse,
    Seat,
    lock,
)

log = logging.getLogger(__name__)

_HAS_ARRIVED = col(InboxRow.tries) > 0  # as opposed to being left for a set time
# Their order matters: a link counts only if its mail is later than its player's `new links`.
_HAPPENINGS = (
    (InboxRow.received_at, _HAS_ARRIVED),
    (OutboxRow.created_at, true()),
    (OutboxRow.tried_at, true()),
    (Player.revoked_at, true()),
    (Seat.moved_at, true()),
    (Seat.moved_live_at, true()),
)


def follow_step_back(site: Site) -> None:
    """Does nothing unless the store knows of a moment that has not come yet."""
    with site.store.write() as session:
        lock(session, f"pulse:{SWEEP}")
        now = site.now()
        step = _latest_moment(session, now) - now
        if step > SILENT_AFTER:
            log.warning("The system clock has been set back by %d seconds.", step.total_seconds())
            _shorten_waits(session, now, step)
            _bring_into_the_past(session, now)
            set_heartbeats_back(session, now, step)


def _latest_moment(session: Session, now: datetime) -> datetime:
    """Work goes on coming in while no sweep runs, so the sweep's heartbeat may not be the last."""
    is_unsent = col(OutboxRow.due_at).is_not(None)
    queries = (
        select(Heartbeat.at).where(Heartbeat.part == SWEEP),
        select(func.max(InboxRow.received_at)).where(col(InboxRow.due_at) > now, _HAS_ARRIVED),
        select(func.max(OutboxRow.created_at)).where(is_unsent),
        select(func.max(OutboxRow.tried_at)).where(is_unsent),
    )
    return max(session.scalar(query) or now for query in queries)


def _shorten_waits(session: Session, now: datetime, step: timedelta) -> None:
    # A sender that claimed its mail after the step must be given its whole time.
    is_not_newly_claimed = or_(
        col(OutboxRow.delivery) != Delivery.SENDING, col(OutboxRow.tried_at) > now
    )
    was_about_due = col(Seat.due_at) <= now + step + SILENT_AFTER
    for column, such_that in (
        (InboxRow.due_at, _HAS_ARRIVED),
        (OutboxRow.due_at, is_not_newly_claimed),
        (Seat.due_at, or_(was_about_due, col(Seat.tries) > 0)),
        (OutboxPause.since, true()),
        (OutboxPause.until, true()),
        (RateLimitUse.expires_at, true()),
    ):
        ahead = _ahead(session, column, now, such_that)
        _rewrite(session, column, {row_id: at - step for row_id, at in ahead.items()})


def _bring_into_the_past(session: Session, now: datetime) -> None:
    """Redate what seems yet to happen to just before now, in order.

    Moved back by the whole step, it could come before things that really preceded it.
    """
    found = [(column, _ahead(session, column, now, which)) for column, which in _HAPPENINGS]
    latest_first = sorted({at for _, ahead in found for at in ahead.values()}, reverse=True)
    past = {at: now - timedelta(microseconds=rank) for rank, at in enumerate(latest_first, 1)}
    for column, ahead in found:
        _rewrite(session, column, {row_id: past[at] for row_id, at in ahead.items()})


def _ahead(session: Session, column: Any, now: datetime, such_that: Any) -> dict[int, datetime]:
    rows = select(column.class_.id, column).where(column > now, such_that)
    return dict(session.exec(rows.with_for_update(key_share=True)).all())


def _rewrite(session: Session, column: Any, moments: dict[int, datetime]) -> None:
    if moments:
        rows = [{"id": row_id, column.key: at} for row_id, at in moments.items()]
        session.exec(update(column.class_), params=rows)
