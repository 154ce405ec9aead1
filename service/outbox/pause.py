"""Pausing the whole outbox, which also stops every clock."""

import logging
from datetime import timedelta

from sqlalchemy import exists
from sqlmodel import col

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


def pause_for_outage(tx: Transaction, why: str) -> None:
    """The longer the outage has lasted, the longer the pause."""
    log.warning("The outbox pauses: %s", why)
    pause = _pause(tx, why)
    pause.until = tx.now + min(max((tx.now - pause.since) / 2, _SHORTEST_PAUSE), LONGEST_PAUSE)


def pause_for(tx: Transaction, length: timedelta, why: str) -> None:
    _pause(tx, why).until = tx.now + length


def is_paused(tx: Transaction) -> bool:
    pause = tx.session.get(OutboxPause, 1)
    return pause is not None and pause.until > tx.now


def _pause(tx: Transaction, why: str) -> OutboxPause:
    lock(tx.session, "pause")
    pause = tx.session.get(OutboxPause, 1) or OutboxPause(since=tx.now, until=tx.now, reason="")
    if tx.now - pause.until > _SAME_OUTAGE:
        pause.since = tx.now
    pause.reason = one_line(why)
    tx.session.add(pause)
    return pause
