"""How the site is doing, from queries whose cost does not grow with it."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import col, func, select

from service.runtime.downtime import total_downtime
from service.runtime.site import Site
from service.store import Delivery, Heartbeat, InboxRow, OutboxPause, OutboxRow, Seat

_RECENT = 1000


@dataclass(frozen=True)
class Metrics:
    oldest: dict[str, float]
    set_aside: dict[str, float]
    recent_mails: dict[str, float]
    silences: dict[str, float]
    paused: bool
    rulings: int
    downtime: float


def read_metrics(site: Site) -> Metrics:
    now = site.now()
    with site.store.read() as session:

        def one(figure: Any, *conditions: Any) -> Any:
            return session.exec(select(figure).where(*conditions)).one()

        def age(moment: datetime | None) -> float:
            return max((now - moment).total_seconds(), 0) if moment else 0

        unruled, unsent = col(InboxRow.due_at).is_not(None), col(OutboxRow.due_at).is_not(None)
        latest = select(OutboxRow.delivery).order_by(col(OutboxRow.id).desc()).limit(_RECENT)
        deliveries = Counter(session.exec(latest))
        pause = session.get(OutboxPause, 1)
        return Metrics(
            oldest={
                "inbox": age(one(func.min(InboxRow.received_at), unruled)),
                "outbox": age(one(func.min(OutboxRow.created_at), unsent)),
                "alarms": age(one(func.min(Seat.due_at), col(Seat.due_at).is_not(None))),
            },
            set_aside={
                "inbox": one(func.count(), col(InboxRow.set_aside_at).is_not(None)),
                "outbox": one(func.count(), col(OutboxRow.set_aside_at).is_not(None)),
            },
            recent_mails={each: deliveries[each] for each in Delivery},
            silences={
                heartbeat.part: age(heartbeat.at) for heartbeat in session.exec(select(Heartbeat))
            },
            paused=bool(pause and pause.until > now),
            # Counting the rows would read them all. On PostgreSQL a duplicate uses up an id too.
            rulings=one(func.max(InboxRow.id), col(InboxRow.notices).is_not(None)) or 0,
            downtime=total_downtime(session),
        )
