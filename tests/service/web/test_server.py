"""The real HTTP server, on a `World`."""

import http.client
import select
import socket
import threading
from contextlib import ExitStack, closing
from urllib.parse import urlencode

import pytest
from flask import request

from ghostpost import web_server
from ghostpost.settings import Endpoint
from ghostpost.web_server import listening, serving
from service.runtime.tokens import new_nonce
from service.store import Seat
from service.web import server as server_module
from service.web.app import WebConfig, create_app
from tests.support.needs import eventually
from tests.support.pages import Visitor
from tests.support.wiretap import Traffic, tapped

pytestmark = pytest.mark.slow

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
SECRET = {"Authorization": "Basic OnNlY3JldA=="}
PLACES = 40  # more than there are threads


class Server(ExitStack):
    def __init__(self, world, places=PLACES):
        super().__init__()
        self.world, self._running = world, self.enter_context(ExitStack())
        self.app = create_app(world.site, WebConfig("host", "secret", has_mailroom=True))
        sockets = self._running.enter_context(listening(Endpoint("127.0.0.1", 0)))
        self.address = sockets[0].getsockname()
        self._running.enter_context(serving(self.app, sockets, places))

    def stop(self):
        self._running.close()

    def send(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(*self.address, timeout=30)
        self.enter_context(closing(connection)).request(method, path, body, headers or {})
        return connection

    def ask(self, *request, **more):
        return answer(self.send(*request, **more))

    def open_page(self, path, **headers):
        """It waits for news."""
        _, seen = self.ask("GET", f"{path}/pulse", headers=headers)
        page = self.send("GET", f"{path}/pulse", headers=headers | {"Pulse-Seen": seen})
        return Page(page, seen)

    def raw(self, request):
        connection = self.enter_context(socket.create_connection(self.address, timeout=30))
        connection.sendall(request)
        return connection


class Page:
    def __init__(self, connection, seen):
        self._socket, self.close, self.seen = connection.sock, connection.close, seen
        self._response = connection.getresponse()
        self._start = self.next_byte()

    def next_byte(self):
        return self._response.read1(1)

    def is_waiting(self):
        return self._start == b"\n" and not select.select([self._socket], [], [], 0.1)[0]

    def pulse(self):
        return (self._start + self._response.read()).decode().strip()


def answer(connection):
    response = connection.getresponse()
    return response.status, response.read().decode()


def status_on(connection):
    return int(connection.recv(12).split()[1])


@pytest.fixture
def server(sqlite_world):
    with Server(sqlite_world) as server:
        yield server


def seat(world, match, name):
    return f"/s/{world.token(match, name)}"


def test_a_move_wakes_the_pages_of_its_match_and_no_other(world):
    match, other, visitor = world.ghoul(), world.ghoul("Cy", "Di"), Visitor(world)
    visitor.sign_in("Bo")
    cookie = {"Cookie": f"session={visitor.client.get_cookie('session').value}"}
    with Server(world) as server:
        paths = seat(world, match, "Bo"), f"/m/{match}", "/me"
        pages = {path: server.open_page(path, **cookie) for path in paths}
        quiet = server.open_page(seat(world, other, "Di"))
        world.move(match)
        for path, page in pages.items():
            now = server.ask("GET", f"{path}/pulse", headers=cookie)
            assert page.pulse() == now[1] != page.seen
        server.stop()
        assert quiet.pulse() == quiet.seen


def test_a_changed_seal_wakes_no_page_but_its_own(server):
    world = server.world
    match = world.start("candy", ("Ada", "Bo", "Cy"))
    sealed = world.legal_move(match, "Ada")
    world.command(match, "Ada", "move", sealed, prompt=world.seat(match, "Ada").awaited)
    position = world.position(match)
    changed = next(each.move for each in position.moves(0) if each.move != sealed)
    others = [server.open_page(path) for path in (seat(world, match, "Bo"), f"/m/{match}")]
    mine = server.open_page(seat(world, match, "Ada"))
    assert not world.command(match, "Ada", "move", changed, prompt=position.prompts[0].key).refusal
    assert mine.pulse() != mine.seen
    assert all(page.is_waiting() for page in others)


def test_a_crowd_costs_one_query_a_look_and_the_overflow_is_answered_at_once(server):
    world = server.world
    match = world.ghoul()
    crowd = [server.open_page(seat(world, match, "Bo")) for _ in range(PLACES)]
    late = server.open_page(seat(world, match, "Bo"))
    assert late.pulse() == late.seen
    with tapped(world.site.store, traffic := Traffic()):
        eventually(lambda: traffic.statements, "a look")
    assert len(traffic.statements) < 10
    move = {"prompt": world.seat(match, "Ada").awaited, "move": world.legal_move(match, "Ada")}
    assert server.ask("POST", seat(world, match, "Ada"), urlencode(move), FORM)[0] == 303
    assert all(page.pulse() != page.seen for page in crowd)


def test_a_page_with_no_news_is_answered_in_the_end(server, monkeypatch):
    monkeypatch.setattr(server_module, "HOLD_SECONDS", (0.1, 0.1))
    page = server.open_page(f"/m/{server.world.ghoul()}")
    assert page.pulse() == page.seen


def test_a_page_that_leaves_gives_up_its_place(sqlite_world):
    with Server(sqlite_world, places=1) as server:
        path = f"/m/{sqlite_world.ghoul()}"
        server.open_page(path).close()
        eventually(lambda: server.open_page(path).is_waiting(), "a free place")


def test_a_page_is_told_when_its_link_dies(server):
    match = server.world.ghoul()
    page = server.open_page(seat(server.world, match, "Bo"))
    seat_id = server.world.seat(match, "Bo").id
    with server.world.site.store.write() as session:
        session.get_one(Seat, seat_id).nonce = new_nonce()
    assert page.pulse() == ""


def test_no_move_queues_behind_spectators(server):
    released = threading.Event()
    server.app.get("/m/slow/page")(lambda: str(released.wait(60)))
    server.callback(released.set)
    for _ in range(40):
        server.send("GET", "/m/slow/page")
    world = server.world
    match = world.ghoul()
    page = server.open_page(seat(world, match, "Bo"))
    move = {"prompt": world.seat(match, "Ada").awaited, "move": world.legal_move(match, "Ada")}
    assert server.ask("POST", seat(world, match, "Ada"), urlencode(move), FORM)[0] == 303
    assert page.pulse() != page.seen


def test_a_body_that_is_cut_short_does_nothing(server):
    match = server.world.ghoul()
    path, before = seat(server.world, match, "Ada"), server.ask("GET", f"/m/{match}/pulse")
    heading = f"Host: a\r\nContent-Type: {FORM['Content-Type']}\r\nContent-Length: 99"
    connection = server.raw(f"POST {path} HTTP/1.1\r\n{heading}\r\n\r\nverb=say&text=Hel".encode())
    connection.shutdown(socket.SHUT_WR)
    assert not connection.recv(1)
    server.stop()
    assert not server.world.run()
    assert Visitor(server.world).get(f"/m/{match}/pulse").html == before[1]


def test_large_mail_is_put_off_while_too_much_is_coming_in(server, monkeypatch):
    mail = server.world.write("Ada", "help\n" + "> quoted\n" * 30_000)
    monkeypatch.setattr(server_module, "_SPOOL_BYTES", len(mail) + 1000)
    slow = server.raw(b"POST /inbound/raw HTTP/1.1\r\nHost: a\r\nContent-Length: 9999\r\n\r\n")
    slow.sendall(bytes(2000))
    assert server.ask("POST", "/inbound/raw", server.world.write("Ada", "help"), SECRET)[0] == 200
    assert server.ask("POST", "/inbound/raw", mail, SECRET)[0] == 503
    slow.close()
    eventually(lambda: server.ask("POST", "/inbound/raw", mail, SECRET)[0] == 200, "room")


def test_a_waiting_page_hears_that_the_site_is_still_there(server, monkeypatch):
    monkeypatch.setattr(server_module, "_BLANK_LINE_SECONDS", 0.01)
    page = server.open_page(f"/m/{server.world.ghoul()}")
    assert [page.next_byte() for _ in range(3)] == [b"\n"] * 3


def test_a_page_that_is_behind_does_not_wait(server):
    path = f"/m/{server.world.ghoul()}/pulse"
    assert server.ask("GET", path, headers={"Pulse-Seen": "old"}) == server.ask("GET", path)


def test_a_dead_link_does_not_wait(server):
    assert server.ask("GET", "/m/nothing/pulse", headers={"Pulse-Seen": "1"})[0] == 404


def test_slow_senders_hold_nobody_up(server):
    for _ in range(40):
        server.raw(b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\nname=")
    assert server.ask("GET", "/healthz")[0] == 200


@pytest.mark.parametrize("rest", [b"", b"GET / HT"], ids=["nothing", "half a head"])
@pytest.mark.parametrize("first", [b"", b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n"], ids=len)
def test_a_connection_that_brings_no_request_is_closed(server, monkeypatch, first, rest):
    monkeypatch.setattr(web_server, "_IDLE_SECONDS", 0.5)
    connection = server.raw(first)
    if first:
        assert status_on(connection) == 200
    connection.sendall(rest)
    assert b"HTTP" not in b"".join(iter(lambda: connection.recv(1000), b""))


def test_a_waiting_page_is_not_closed_as_idle(server, monkeypatch):
    monkeypatch.setattr(web_server, "_IDLE_SECONDS", 0.5)
    match = server.world.ghoul()
    page = server.open_page(f"/m/{match}")
    assert server.raw(b"").recv(1) == b""
    server.world.move(match)
    assert page.pulse() not in ("", page.seen)


def test_a_body_that_never_comes_is_given_up(server, monkeypatch):
    monkeypatch.setattr(server_module, "_BODY_SECONDS", 0.1)
    assert status_on(server.raw(b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 9\r\n\r\n")) == 503


@pytest.mark.parametrize("is_chunked", [False, True])
@pytest.mark.parametrize(
    ("path", "says"),
    [("/", "the limit is 64 KB"), ("/api/matches", "at most 64 KB")],
)
def test_a_large_form_is_refused_in_the_routes_own_format(server, path, says, is_chunked):
    body, headers = b"a=&" * 7_000_000, FORM | {"Connection": "close"}
    status, text = server.ask("POST", path, iter([body]) if is_chunked else body, headers)
    assert (status, says in text) == (413, True)


def test_a_body_that_is_announced_as_too_large_is_not_waited_for(server):
    for path in (b"/", b"/inbound/raw"):
        heading = b"Host: a\r\nAuthorization: Basic OnNlY3JldA==\r\nContent-Length: 99999999"
        assert status_on(server.raw(b"POST %s HTTP/1.1\r\n%s\r\n\r\n" % (path, heading))) == 413


def test_a_hook_takes_a_large_mail_in_chunks(server):
    mail = server.world.write("Ada", "help\n" + "> quoted\n" * 200_000)
    assert server.ask("POST", "/inbound/raw", iter([mail[:99], mail[99:]]), SECRET)[0] == 200
    assert server.world.run()


@pytest.mark.parametrize("pause", [False, True])
def test_a_malformed_request_is_refused_and_not_logged(server, caplog, pause):
    heading = b"POST /s/key HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"
    connection = server.raw(heading if pause else b"")
    server.ask("GET", "/healthz")
    connection.sendall(b"private\r\n" if pause else heading + b"private\r\n")
    assert status_on(connection) == 400
    assert status_on(server.raw(b"GET /s/key NONSENSE\r\n\r\n")) == 400
    assert not caplog.records


@pytest.mark.parametrize("path", ["/%0A", "//x", "/%ff?%ff", "/m/%00", "/%E9%AC%BC"])
def test_an_odd_path_gets_our_own_page(server, path):
    response = server.send("GET", path).getresponse()
    assert (response.status, "Content-Security-Policy" in response.headers) == (404, True)


@pytest.mark.parametrize("url", ["http://a/healthz", "https://a:8000/rules/ghoul?x=/", "http://a"])
def test_a_whole_url_may_stand_for_its_path(server, url):
    assert server.ask("GET", url)[0] == 200


def test_a_header_with_an_underscore_cannot_pass_for_a_proxys(server):
    server.app.get("/who")(lambda: f"{request.remote_addr} {request.headers['X-Forwarded-For']}")
    headers = {"X-Forwarded-For": "192.0.2.1", "X_Forwarded_For": "192.0.2.2"}
    assert server.ask("GET", "/who", headers=headers) == (200, "127.0.0.1 192.0.2.1")


def test_a_file_is_sent_once_and_its_length_without_it(server):
    response = server.send("HEAD", "/static/live.js").getresponse()
    length = len(server.ask("GET", "/static/live.js")[1].encode())
    assert int(response.headers["Content-Length"]) == length
    known = {"If-None-Match": response.headers["ETag"]}
    assert server.ask("GET", "/static/live.js", headers=known) == (304, "")
