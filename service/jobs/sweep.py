"""Finding, by index, whatever is due or was dropped."""

from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlmodel import col, delete, update

from service.outbox import posts, queue
from service.runtime.clock_steps import follow_step_back
from service.runtime.downtime import HEARTBEAT_EVERY, MAILBOX, SWEEP, count_downtime, is_silent
from service.runtime.site import Job, Site
from service.store import Delivery, Heartbeat, InboxRow, OutboxRow, Player, Seat
from service.store.columns import NOW


def _first(due_at: Any, *conditions: Any) -> Any:
    """Not EXISTS, for which PostgreSQL expects an early match and so reads the whole table."""
    due = select(due_at).where(due_at <= NOW, *conditions)
    return due.order_by(due_at).limit(1).scalar_subquery()


_DUE = {
    Job.RULE: _first(InboxRow.due_at),
    Job.DELIVER: _first(OutboxRow.due_at, queue.MAY_GO),
    Job.POST: _first(OutboxRow.due_at, posts.MAY_GO),
    Job.ALARM: _first(Seat.due_at),
    Job.DIGEST: _first(Player.digest_at),
}
_LAST_SWEEP = select(col(Heartbeat.at)).where(col(Heartbeat.part) == SWEEP).scalar_subquery()
_SURVEY = select(_LAST_SWEEP, *_DUE.values())


def sweep(site: Site) -> None:
    """Wakes one worker for each kind of work, which wakes the next for as long as there is more."""
    now = site.now()
    last_sweep, due = _survey(site, now)
    if last_sweep and is_silent(last_sweep, now):
        follow_step_back(site)
        _, due = _survey(site, now)
    # No deadline falls until the downtime before it is counted. An idle site can write less often.
    if Job.ALARM in due or last_sweep is None or abs(now - last_sweep) >= HEARTBEAT_EVERY:
        count_downtime(site)
    for job in due:
        site.wake(job)


def resume(site: Site) -> None:
    """For the start of a site's only process: nobody else is at work on a row or runs a part."""
    follow_step_back(site)
    now = site.now()
    with site.store.write() as session:
        session.exec(delete(Heartbeat).where(col(Heartbeat.part).not_in((SWEEP, MAILBOX))))
        for table, is_being_tried in (
            (InboxRow, col(InboxRow.tries) > 0),
            (OutboxRow, col(OutboxRow.delivery) == Delivery.SENDING),
            (Seat, col(Seat.tries) > 0),
        ):
            session.exec(
                update(table).where(col(table.due_at) > now, is_being_tried).values(due_at=now)
            )
    count_downtime(site, restarted=True)


def _survey(site: Site, now: datetime) -> tuple[datetime | None, list[Job]]:
    with site.store.read() as session:
        last_sweep, *firsts = session.connection().execute(_SURVEY, {"now": now}).one()
    return last_sweep, [job for job, first in zip(_DUE, firsts, strict=True) if first]
