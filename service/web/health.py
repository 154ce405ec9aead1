"""`/healthz` and `/metrics`."""

from functools import partial
from types import SimpleNamespace

from flask import Blueprint, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlmodel import select

from service.admin.metrics import read_metrics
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
    with site().store.read() as session:
        figures = SimpleNamespace(collect=partial(read_metrics, session, site().now()))
        return Response(generate_latest(figures), content_type=CONTENT_TYPE_LATEST)
