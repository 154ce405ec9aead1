"""How the site is doing, from queries whose cost does not grow with it.

Every figure is read from the store, so any web process speaks for all the workers.
"""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlmodel import Session, col, func, select

from service.admin.health import recent_deliveries
from service.runtime.downtime import total_downtime
from service.store import (
    IS_MAIL,
    IS_POST,
    Delivery,
    Heartbeat,
    InboxRow,
    OutboxPause,
    OutboxRow,
    Seat,
)


def read_metrics(session: Session, now: datetime) -> Iterator[Metric]:
    def one(figure: Any, of_rows_with: Any, *such_that: Any) -> Any:
        return session.exec(select(figure).where(col(of_rows_with).is_not(None), *such_that)).one()

    def age(moment: datetime | None) -> float:
        return max((now - moment).total_seconds(), 0) if moment else 0

    oldest = {
        "inbox": age(one(func.min(InboxRow.received_at), InboxRow.due_at)),
        "outbox": age(one(func.min(OutboxRow.created_at), OutboxRow.due_at, IS_MAIL)),
        "posts": age(one(func.min(OutboxRow.due_at), OutboxRow.due_at, IS_POST)),
        "alarms": age(one(func.min(Seat.due_at), Seat.due_at)),
    }
    yield _gauge("oldest_waiting_seconds", "Age of the oldest waiting row", "queue", oldest)
    queues = {"inbox": InboxRow.set_aside_at, "outbox": OutboxRow.set_aside_at}
    set_aside = {name: one(func.count(), mark) for name, mark in queues.items()}
    yield _gauge("set_aside", "Rows that failed too often", "queue", set_aside)
    recent = dict.fromkeys(Delivery, 0) | recent_deliveries(session)
    yield _gauge("recent_mails", "The latest 1,000 mails", "delivery", recent)
    silences = {
        each.part: abs(now - each.at).total_seconds() for each in session.exec(select(Heartbeat))
    }
    yield _gauge("silent_seconds", "Time since a part last worked", "part", silences)
    pause = session.get(OutboxPause, 1)
    is_paused = bool(pause and pause.until > now)
    yield GaugeMetricFamily("ghostpost_outbox_paused", "1 while no mail goes out", is_paused)
    # Counting the rows would read them all. On PostgreSQL a duplicate uses up an id too.
    rulings = one(func.max(InboxRow.id), InboxRow.notices) or 0
    yield CounterMetricFamily("ghostpost_rulings", "Mails and commands ruled on", rulings)
    downtime = total_downtime(session)
    yield CounterMetricFamily("ghostpost_downtime_seconds", "Time given back", downtime)


def _gauge(name: str, meaning: str, label: str, values: Mapping[Any, float]) -> Metric:
    gauge = GaugeMetricFamily(f"ghostpost_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
