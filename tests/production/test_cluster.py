"""One site of separate parts, started as compose.yaml starts it, through good times and bad."""

import http.client
import os
import re
import signal
import smtplib
import socket
from collections import Counter
from contextlib import ExitStack, contextmanager
from itertools import chain, count
from urllib.parse import urlencode

import psutil
import psycopg
import pytest
from redis import Redis
from sqlmodel import select

from service.runtime.site import Job
from service.runtime.tokens import TOKEN
from service.store import OutboxRow
from tests.support.deployed import PART_NAMES, Composed
from tests.support.needs import eventually
from tests.support.scripted import Script
from tests.support.served import HOST_TOKEN, reply_to
from worker.app import Queue
from worker.redis_broker import redis_app

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("production")]

BASE_URL = "https://games.example.org"
PASSWORD = "a-password-for-tests"
PRIVATE = "words-that-only-players-may-read"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
PROXIED = {
    "Host": "web:8000",
    "X-Forwarded-Host": "elsewhere.example",
    "X-Forwarded-Proto": "http",
    "Forwarded": "host=elsewhere.example;proto=http",
    "SCRIPT_NAME": "/elsewhere",
}

_numbers = count()


@pytest.fixture(scope="module")
def _running(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with Composed(folder, password=PASSWORD, base_url=BASE_URL, inbound_secret=PASSWORD) as cluster:
        yield cluster


@pytest.fixture
def cluster(_running):
    """Whatever a test puts it through, no log may give anything away."""
    for part in _running.parts.values():
        if not part.is_running:
            part.start()
            _running.await_ready(part)
    yield _running
    for name, part in _running.parts.items():
        assert not TOKEN.search(part.log), name
        assert not [each for each in (HOST_TOKEN, PASSWORD, PRIVATE) if each in part.log], name


class Duel:
    """A match of GHOUL! whose two seats take turns."""

    def __init__(self, cluster):
        self.cluster, self.script, self.made = cluster, Script("ghoul", f"duel{next(_numbers)}"), 0
        self.script.start(cluster)
        self.turn_mail()

    @property
    def seat(self):
        return self.script.record["moves"][self.made]["seat"]

    @property
    def turn(self):
        return self.script.turns[self.seat][self.made // 2]

    def turn_mail(self):
        def turns():
            mails = (mail.message for mail in self.cluster.relay.mails_to(address))
            return {m["Message-ID"]: m for m in mails if m["X-Ghostpost-Kind"] == "turn"}

        address = self.script.address(self.seat)
        eventually(lambda: len(turns()) > self.made // 2, "a turn mail", seconds=150)
        return list(turns().values())[-1]

    def by_api(self):
        body = dict(zip(("prompt", "move"), self.turn, strict=True))
        token = self.script.tokens[self.seat]
        status, _ = self.cluster.api(f"/matches/{self.script.id}/moves", body, token=token)
        self.made += status < 300
        return status

    def by_mail(self):
        reply = reply_to(self.turn_mail(), f"{self.turn[1]}\nsay {PRIVATE}")
        with smtplib.SMTP("127.0.0.1", self.cluster.smtp_port, "localhost", timeout=60) as smtp:
            try:
                smtp.send_message(reply)
            except smtplib.SMTPDataError as refusal:
                return refusal.smtp_code
        self.made += 1
        return 250

    def await_ruling(self):
        def prompt():
            token = self.script.tokens[self.seat]
            return self.cluster.api(f"/matches/{self.script.id}", token=token)[1].get("prompt")

        eventually(lambda: prompt() == self.turn[0], "the ruling")

    def goes_on(self):
        assert self.by_mail() == 250
        self.await_ruling()
        assert self.by_api() in (200, 202)
        self.turn_mail()


def await_quiet(cluster):
    """A store that fails in mid-send leaves that mail claimed for minutes."""

    def is_quiet():
        with cluster.store.read() as session:
            return not any(session.exec(select(OutboxRow.due_at)))

    eventually(is_quiet, "an empty outbox")


@contextmanager
def stopped(server):
    server.stop()
    try:
        yield
    finally:
        server.start()


@contextmanager
def frozen(server):
    os.kill(server.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(server.pid, signal.SIGCONT)


@contextmanager
def every_sender_hanging(cluster):
    await_quiet(cluster)
    cluster.relay.hang()
    try:
        for _ in range(2):
            Script("ghoul", f"hanging{next(_numbers)}").start(cluster)
        eventually(lambda: cluster.relay.hanging == 4, "every sender to hang")
        yield
    finally:
        cluster.relay.behave()


def is_running(process):
    return process.status() == psutil.STATUS_RUNNING


@contextmanager
def failing_writes(cluster, condition):
    """PostgreSQL itself raises the error, with the code that the real trouble has."""
    with psycopg.connect(cluster.database_url, autocommit=True) as connection:
        connection.execute(
            "CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql "
            f"AS 'BEGIN RAISE {condition}; END';"
            "CREATE TRIGGER fail BEFORE INSERT ON inbox EXECUTE FUNCTION fail()"
        )
        try:
            yield
        finally:
            connection.execute("DROP FUNCTION fail CASCADE")


def test_a_second_beat_does_no_harm(cluster):
    """Only a sweep ends these matches: nobody moves, and so the first player forfeits."""
    body = {"game": "ghoul", "invite": False, "turn_limit": "2s", "at_deadline": "forfeit"}
    tables = [[f"absent{match}.{seat}@example.org" for seat in (0, 1)] for match in range(3)]

    def kinds(address):
        return [mail.message["X-Ghostpost-Kind"] for mail in cluster.relay.mails_to(address)]

    with cluster.extra("beat", "--alive-file", "alive"):
        for table in tables:
            players = [{"email": address} for address in table]
            assert cluster.api("/matches", body | {"players": players}, token=HOST_TOKEN)[0] == 201
        eventually(lambda: all("result" in kinds(each) for each in chain(*tables)), "results", 120)
        await_quiet(cluster)
    for table in tables:
        sent = Counter(chain(*map(kinds, table)))
        assert sent.pop("reminder", 0) <= 2
        assert sent == {"notice": 1, "turn": 1, "result": 2}


def test_a_hanging_relay_delays_no_move(cluster):
    duel = Duel(cluster)
    with every_sender_hanging(cluster):
        for _ in range(3):
            assert duel.by_api() in (200, 202)
            duel.await_ruling()
        assert cluster.relay.hanging >= 4
    duel.turn_mail()


def test_a_dead_redis_hangs_no_request_and_loses_no_move(cluster):
    posted, mailed = Duel(cluster), Duel(cluster)
    worker, beat = cluster.parts["worker"], cluster.parts["beat"]
    losses = worker.log.count("broker lost")
    with stopped(cluster.redis):
        eventually(lambda: worker.log.count("broker lost") >= losses + 3, "each queue to notice")
        assert mailed.by_mail() == 250
        for part in (worker, beat):
            (part.folder / "alive").unlink()
        assert posted.by_api() == 202
        health = [cluster.is_healthy(cluster.parts[name]) for name in PART_NAMES]
        assert health == [True, False, False, True]
    posted.turn_mail()
    mailed.turn_mail()
    eventually(lambda: cluster.is_healthy(worker) and cluster.is_healthy(beat), "signs of life")


def test_nor_does_a_redis_that_hangs(cluster):
    posted, mailed = Duel(cluster), Duel(cluster)
    with frozen(cluster.redis):
        assert (mailed.by_mail(), posted.by_api()) == (250, 202)
    posted.turn_mail()
    mailed.turn_mail()


def test_a_worker_that_is_busy_when_redis_goes_takes_work_again(cluster):
    duel, sent = Duel(cluster), len(cluster.relay.mails)
    with every_sender_hanging(cluster):
        with redis_app(cluster.redis.url) as app, Redis.from_url(cluster.redis.url) as redis:
            for _ in range(40):
                app.send_task(Job.DELIVER.value)
            eventually(lambda: redis.llen("ghostpost:mail") < 40, "the worker to fetch ahead")
            assert duel.by_api() in (200, 202)
        cluster.redis.stop()
    try:
        cluster.relay.wait_for(sent + 4)
        eventually(lambda: not any(map(is_running, cluster.parts["worker"].leaves())), "idleness")
    finally:
        cluster.redis.start()
    await_quiet(cluster)
    duel.goes_on()
    assert "DUMP" not in cluster.parts["worker"].log


def test_without_the_database_mail_is_put_off_and_the_web_says_503(cluster):
    duel, web = Duel(cluster), cluster.parts["web"]
    await_quiet(cluster)
    with stopped(cluster.postgres):
        for process in web.leaves():  # so that their successors must start without it
            process.kill()
        assert (duel.by_mail(), duel.by_api()) == (451, 503)
        for path in ("/healthz", f"/s/{duel.script.tokens[0]}"):
            assert cluster.request("GET", path).status == 503
        assert not cluster.is_healthy(web)
    duel.goes_on()


@pytest.mark.parametrize("condition", ["disk_full", "read_only_sql_transaction"])
def test_a_database_that_cannot_write_is_an_outage_too(cluster, condition):
    duel = Duel(cluster)
    with failing_writes(cluster, condition):
        assert (duel.by_mail(), duel.by_api()) == (451, 503)
    duel.goes_on()


def test_behind_a_proxy_links_come_from_the_base_url_and_cookies_are_secure(cluster):
    duel = Duel(cluster)
    address = duel.script.address(duel.seat)
    asked = cluster.request("POST", "/me/link", urlencode({"address": address}), FORM | PROXIED)
    assert (asked.status, asked.headers["Location"]) == (303, "/me?sent")
    text = cluster.relay.wait_for(2, address)[-1].message.get_body(("plain",)).get_content()
    assert set(re.findall(r"https?://[^/\s]+", text)) == {BASE_URL}

    signed_in = cluster.request("POST", re.search(r"/in/\w+", text)[0], "", FORM | PROXIED)
    page = cluster.request("GET", f"/s/{duel.script.tokens[0]}?lang=ja", headers=PROXIED)
    assert (signed_in.status, page.status) == (303, 200)
    assert "elsewhere" not in page.text
    for response in (signed_in, page):
        (cookie,) = response.headers.get_all("Set-Cookie")
        assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(cookie.split("; "))


def test_open_pages_hold_nobody_up_and_each_hears_of_a_move(cluster):
    duel = Duel(cluster)
    path = f"/s/{duel.script.tokens[0]}/pulse"
    seen = cluster.request("GET", path).text
    with ExitStack() as opened:
        pages = []
        for _ in range(100):
            connection = http.client.HTTPConnection("127.0.0.1", cluster.http_port, timeout=60)
            opened.callback(connection.close)
            connection.request("GET", path, headers={"Pulse-Seen": seen})
            pages.append(connection.getresponse())
        assert duel.by_api() in (200, 202)
        assert all(page.read().decode().strip() not in ("", seen) for page in pages)


def test_a_malformed_request_leaves_no_token_in_the_log(cluster):
    token = Duel(cluster).script.tokens[0]
    for request in (
        f"GET /s/{token} NONSENSE\r\n\r\n",
        f"GET /s/{token} HTTP/1.1\r\nAuthorization Bearer {HOST_TOKEN}\r\n\r\n",
        f"POST /s/{token} HTTP/1.1\r\nHost: a\r\nContent-Type: {FORM['Content-Type']}\r\n"
        f"Transfer-Encoding: chunked\r\n\r\n{PRIVATE}\r\n",
    ):
        with socket.create_connection(("127.0.0.1", cluster.http_port), timeout=60) as connection:
            connection.sendall(request.encode())
            response = http.client.HTTPResponse(connection)
            response.begin()
            assert response.status == 400


def test_when_the_worker_of_one_queue_dies_the_others_stop(cluster):
    await_quiet(cluster)
    with cluster.extra("worker", "--processes", "1", "--alive-file", "alive") as spare:
        psutil.Process(spare.process.pid).children()[0].kill()
        assert spare.process.wait(120) == 1
        assert "The worker of one queue has died" in spare.log


def test_each_part_stops_cleanly_and_a_mail_in_hand_is_finished(cluster):
    duel, parts = Duel(cluster), [cluster.parts[name] for name in PART_NAMES]
    await_quiet(cluster)
    cluster.relay.hang(at="DATA")
    assert duel.by_api() in (200, 202)
    eventually(lambda: cluster.relay.hanging, "a mail in mid-send")
    descendants = [process for part in parts for process in part.descendants()]
    logged = {part: len(part.log) for part in parts}
    worker = cluster.parts["worker"]

    for part in parts:
        part.process.terminate()
    eventually(lambda: worker.log[logged[worker] :].count("Warm shutdown") == len(Queue), "them")
    cluster.relay.behave()

    assert [part.process.wait(120) for part in parts] == [0] * 4
    assert not psutil.wait_procs(descendants, 30)[1]
    assert not [part for part in parts if "Traceback" in part.log[logged[part] :]]
    with cluster.store.read() as session:
        assert not any(session.exec(select(OutboxRow.due_at)))
    assert not any(cluster.is_healthy(cluster.parts[name]) for name in ("web", "listen"))
