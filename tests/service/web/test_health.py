import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlmodel import select

from service.mail.outgoing.smtp_errors import RelayDown
from service.store import InboxRow
from service.web.api import matches
from service.web.app import WebConfig, create_app
from tests.support.world import World

HOST = {"Authorization": "Bearer the-host-token"}


def client_of(world):
    return create_app(world.site, WebConfig(host_token="the-host-token")).test_client()


def metrics_of(world):
    families = text_string_to_metric_families(client_of(world).get("/metrics", headers=HOST).text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_health_is_public_and_metrics_are_not(world):
    assert client_of(world).get("/healthz").status_code == 200
    assert client_of(world).get("/metrics").status_code == 401


def test_metrics_show_rulings_and_mail_that_cannot_go(world):
    match = world.start()
    before = metrics_of(world)
    world.relay_fault = lambda _: RelayDown("no login")
    world.move(match)
    world.wait(seconds=30)

    after = metrics_of(world)
    assert before["ghostpost_oldest_waiting_seconds", "outbox"] == 0
    assert after["ghostpost_oldest_waiting_seconds", "outbox"] == 30
    assert after["ghostpost_oldest_waiting_seconds", "inbox"] == 0
    assert after[("ghostpost_rulings_total",)] > before[("ghostpost_rulings_total",)]
    assert after["ghostpost_recent_mails", "waiting"] == 2
    assert after[("ghostpost_outbox_paused",)] == 1


def test_the_count_of_rulings_does_not_fall_when_an_old_row_is_retried(world):
    match = world.start()
    for _ in range(3):
        world.move(match)
    before = metrics_of(world)[("ghostpost_rulings_total",)]
    with world.site.store.write() as session:
        oldest = session.exec(select(InboxRow).order_by(InboxRow.id)).first()
        oldest.notices, oldest.due_at = None, world.now
    assert metrics_of(world)[("ghostpost_rulings_total",)] == before >= 3


@pytest.mark.parametrize("path", ["/", "/healthz", "/nothing", "/static/theme.css"])
def test_every_answer_carries_the_guards(sqlite_world, path):
    headers = client_of(sqlite_world).get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "no-referrer"


@pytest.mark.parametrize("name", ["../web/base.html", "ghoul/../words.txt", "ghoul/words.txt"])
def test_only_static_files_are_served(sqlite_world, name):
    assert client_of(sqlite_world).get(f"/static/{name}").status_code == 404


def test_a_crash_is_logged_without_its_path_or_message(sqlite_store, monkeypatch, caplog):
    def crash(_, match_id):
        raise ValueError(match_id)

    monkeypatch.setattr(matches, "find_match", crash)
    secret = "".join(reversed("terces"))
    with caplog.at_level(logging.ERROR):
        assert client_of(World(sqlite_store)).get(f"/api/matches/{secret}").status_code == 500
    assert "matches.show failed with ValueError" in caplog.text
    assert secret not in caplog.text
