"""`/healthz` and `/metrics`."""

from collections.abc import Iterator

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from sqlmodel import select

from service.admin.metrics import Metrics, read_metrics
from service.web.api.auth import require_host
from service.web.context import site

host = Blueprint("host", __name__)


@host.get("/healthz")
def health() -> dict[str, str]:
    with site().store.read() as session:
        session.exec(select(1))
    return {"status": "ok"}


@host.get("/metrics")
def metrics() -> Response:
    require_host()
    registry = CollectorRegistry()
    registry.register(_FromStore(read_metrics(site())))
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


class _FromStore(Collector):
    """Every figure is read from the store, so any web process speaks for all the workers."""

    def __init__(self, figures: Metrics) -> None:
        self._figures = figures

    def collect(self) -> Iterator[Metric]:
        now = self._figures
        yield _gauge("oldest_waiting_seconds", "Age of the oldest waiting row", "queue", now.oldest)
        yield _gauge("set_aside", "Rows that failed too often", "queue", now.set_aside)
        yield _gauge("recent_mails", "The latest 1,000 mails", "delivery", now.recent_mails)
        yield _gauge("silent_seconds", "Time since a part last worked", "part", now.silences)
        yield GaugeMetricFamily("ghostpost_outbox_paused", "1 while no mail goes out", now.paused)
        yield CounterMetricFamily("ghostpost_rulings", "Mails and commands ruled on", now.rulings)
        yield CounterMetricFamily("ghostpost_downtime_seconds", "Time given back", now.downtime)


def _gauge(name: str, meaning: str, label: str, values: dict[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"ghostpost_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge
