"""Pausing the whole outbox, which also stops every clock: for an outage, or for the hourly cap."""

import logging
from datetime import timedelta

from sqlalchemy import exists
from sqlmodel import col

from service.runtime.rate_limits import RateLimit
from service.runtime.transaction import Transaction
from service.store import OutboxPause, lock
from service.store.columns import NOW
from service.text.names import one_line

log = logging.getLogger(__name__)

NOT_PAUSED = ~exists().where(col(OutboxPause.until) > NOW)
LONGEST_PAUSE = timedelta(minutes=10)

_SHORTEST_PAUSE = timedelta(seconds=2)
# A failure this soon after a pause ended belongs to the same outage.
_SAME_OUTAGE = timedelta(seconds=90)
_CAP_PAUSE = timedelta(minutes=1)
_CAP_KEY = "out"


def pause_for_outage(tx: Transaction, why: str) -> None:
    """The longer the outage has lasted, the longer the pause."""
    log.warning("The outbox pauses: %s", why)
    pause = _pause(tx, why)
    pause.until = tx.now + min(max((tx.now - pause.since) / 2, _SHORTEST_PAUSE), LONGEST_PAUSE)


def take_from_cap(tx: Transaction) -> bool:
    """Counts one mail against the hourly cap. If that is reached, pauses and returns False."""
    cap = _hourly_cap(tx)
    if cap is None or cap.take(tx.session, _CAP_KEY, tx.now) is not None:
        return True
    _pause(tx, f"The cap of {cap.most} mails an hour is reached").until = tx.now + _CAP_PAUSE
    return False


def give_back_to_cap(tx: Transaction) -> None:
    if cap := _hourly_cap(tx):
        cap.give_back(tx.session, _CAP_KEY)


def _hourly_cap(tx: Transaction) -> RateLimit | None:
    most = tx.site.config.mails_per_hour
    return None if most is None else RateLimit("mail", most, timedelta(hours=1))


def _pause(tx: Transaction, why: str) -> OutboxPause:
    lock(tx.session, "pause")
    pause = tx.session.get(OutboxPause, 1) or OutboxPause(since=tx.now, until=tx.now, reason="")
    if tx.now - pause.until > _SAME_OUTAGE:
        pause.since = tx.now
    pause.reason = one_line(why)
    tx.session.add(pause)
    return pause
