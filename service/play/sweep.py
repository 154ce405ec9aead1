"""Finding, by index, whatever is due or was dropped."""

from datetime import timedelta
from typing import Any

from sqlalchemy import select
from sqlmodel import col, delete, update

from service.play.outbox import MAY_GO
from service.play.site import Job, Site
from service.play.uptime import MAILBOX, PULSE_EVERY, SWEEP, take_pulse
from service.store import (
    Delivery,
    InboxRow,
    OutboxRow,
    Pigeonhole,
    Player,
    Pulse,
    Query,
    Seat,
    Tally,
)
from service.store.columns import NOW


def _first(due_at: Any, *conditions: Any) -> Any:
    """Not EXISTS, for which PostgreSQL expects an early match and so reads the whole table."""
    due = select(due_at).where(due_at <= NOW, *conditions)
    return due.order_by(due_at).limit(1).scalar_subquery()


_DUE = {
    Job.RULE: _first(InboxRow.due_at),
    Job.DELIVER: _first(OutboxRow.due_at, MAY_GO),
    Job.RING: _first(Seat.due_at),
    Job.DIGEST: _first(Player.digest_at),
}
_LAST_PULSE = select(col(Pulse.at)).where(col(Pulse.part) == SWEEP).scalar_subquery()
_SURVEY = Query(select(_LAST_PULSE, *_DUE.values()))

_MAILROOM_KEEPS = timedelta(days=30)


def sweep(site: Site) -> None:
    """Wakes one worker for each kind of work, which wakes the next for as long as there is more."""
    now = site.now()
    [(last_pulse, *firsts)] = site.store.ask(_SURVEY, now=now)
    due = [job for job, first in zip(_DUE, firsts, strict=True) if first]
    # No deadline counts until the pulse has vouched for it. An idle site can write less often.
    if Job.RING in due or last_pulse is None or abs(now - last_pulse) >= PULSE_EVERY:
        take_pulse(site)
    for job in due:
        site.wake(job)


def resume(site: Site) -> None:
    """For the start of a site's only process: nobody else holds a lease or runs a part."""
    now = site.now()
    with site.store.write() as session:
        session.exec(delete(Pulse).where(col(Pulse.part).not_in((SWEEP, MAILBOX))))
        for table, is_leased in (
            (InboxRow, col(InboxRow.tries) > 0),
            (OutboxRow, col(OutboxRow.delivery) == Delivery.SENDING),
            (Seat, col(Seat.tries) > 0),
        ):
            session.exec(update(table).where(col(table.due_at) > now, is_leased).values(due_at=now))
    take_pulse(site, restarted=True)


def tidy(site: Site) -> None:
    """Forget old mail, which may hold anything, and rations that have run out."""
    now = site.now()
    is_old = col(InboxRow.received_at) < now - site.config.keep_raw_mail
    is_ruled_on = col(InboxRow.remarks).is_not(None)
    with site.store.write() as session:
        old_mail = update(InboxRow).where(col(InboxRow.raw).is_not(None), is_old, is_ruled_on)
        session.exec(old_mail.values(raw=None))
        session.exec(delete(Tally).where(col(Tally.expires_at) < now))
        session.exec(delete(Pigeonhole).where(col(Pigeonhole.at) < now - _MAILROOM_KEEPS))
