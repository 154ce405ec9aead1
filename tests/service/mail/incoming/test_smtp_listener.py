import logging
import smtplib
import socket
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from service.mail.envelope import MAX_MESSAGE_BYTES, Envelope, Rejected
from service.mail.incoming import smtp_session
from service.mail.incoming.smtp_listener import SmtpListener
from tests.support.needs import eventually

ADA, SEAT = "ada@example.org", "play+s3cr3t@games.localhost"
MAIL = b"Subject: a move\r\n\r\nplay RS M50\r\n"


class Site:
    def __init__(self, protocol, cleanup):
        self.got = []
        self._protocol, self._cleanup = protocol, cleanup
        self.listener = SmtpListener(
            "127.0.0.1",
            0,
            protocol=protocol,
            accepts=lambda address: self.accepts(address),
            receive=lambda *mail: self.receive(*mail),
        )
        self.listener.start()
        cleanup.callback(self.listener.stop)

    def accepts(self, address):
        return address.startswith("play")

    def receive(self, raw, envelope):
        self.got.append((raw, envelope))

    def connect(self):
        client = smtplib.LMTP if self._protocol == "lmtp" else smtplib.SMTP
        client = client("127.0.0.1", self.listener.port, "client.localhost", timeout=60)
        client.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._cleanup.callback(client.close)
        client.ehlo()
        return client

    def at_data(self, *recipients):
        client = self.connect()
        client.mail(ADA)
        for recipient in recipients or [SEAT]:
            client.rcpt(recipient)
        assert client.docmd("DATA")[0] == 354
        return client

    def fail_with(self, error):
        def receive(raw, envelope):
            raise error

        self.receive = receive


@pytest.fixture
def site(request):
    with ExitStack() as cleanup:
        yield Site(getattr(request, "param", "smtp"), cleanup)


both_protocols = pytest.mark.parametrize("site", ["smtp", "lmtp"], indirect=True)


@both_protocols
@pytest.mark.parametrize(
    "raw",
    [MAIL, b"\r\n", b".\r\n..\r\n.a\r\nb.\r\n", b"caf\xe9\0\r\n", b"x" * 300_000 + b"\r\n"],
    ids=["plain", "blank", "dots", "8-bit", "one long line"],
)
def test_mail_is_stored_byte_for_byte(site, raw):
    site.connect().sendmail(ADA, [SEAT], raw, ["BODY=8BITMIME"])
    assert site.got == [(raw, Envelope(ADA, (SEAT,)))]


@pytest.mark.parametrize(
    ("sent", "stored"),
    [(b"", b""), (b"..\r\na\r\n", b".\r\na\r\n"), (b"a\n.\nb\r\n.\nc\r\n", b"a\n.\nb\r\n\nc\r\n")],
    ids=["empty", "stuffed", "a dot between bare line feeds ends nothing"],
)
def test_the_end_is_found_wherever_the_packets_break(site, sent, stored):
    wire = sent + b".\r\nNOOP\r\n"
    for cut in range(1, len(wire)):
        client = site.at_data()
        client.send(wire[:cut])
        time.sleep(0.002)
        client.send(wire[cut:])
        assert [client.getreply()[0], client.getreply()[0]] == [250, 250]
    assert [raw for raw, _ in site.got] == [stored] * (len(wire) - 1)


def test_the_null_sender_and_international_addresses_get_through(site):
    client = site.connect()
    client.sendmail("", [SEAT], MAIL)
    client.sendmail("花子@例え.jp", [SEAT], MAIL, ["SMTPUTF8"])
    assert [envelope.sender for _, envelope in site.got] == ["", "花子@例え.jp"]


def test_a_sender_that_is_no_text_is_refused(site):
    client = site.connect()
    client.send(b"MAIL FROM:<caf\xe9@example.org>\r\n")
    assert client.getreply()[0] == 553


def test_it_relays_for_nobody_and_caps_the_recipients(site):
    client = site.connect()
    client.mail(ADA)
    assert client.rcpt("bob@example.org")[0] == 550
    assert client.docmd("DATA")[0] == 503
    codes = [client.rcpt(SEAT)[0] for _ in range(smtp_session.MAX_RECIPIENTS + 1)]
    assert codes == [250] * smtp_session.MAX_RECIPIENTS + [452]


def test_a_failing_judge_of_addresses_defers(site):
    site.accepts = lambda address: 1 / 0
    client = site.connect()
    client.mail(ADA)
    assert client.rcpt(SEAT)[0] == 451


@pytest.mark.parametrize(("site", "replies"), [("smtp", 1), ("lmtp", 2)], indirect=["site"])
@pytest.mark.parametrize(
    ("error", "code", "words"),
    [
        (None, 250, b"Stored"),
        (Rejected("Too\r\ndeep"), 550, b"Too deep"),
        (OSError(), 451, b"later"),
    ],
)
def test_each_reply_owed_is_given_and_no_more(site, replies, error, code, words):
    if error:
        site.fail_with(error)
    client = site.at_data(SEAT, "bob@example.org", "play@games.localhost")
    client.send(MAIL + b".\r\n")
    for _ in range(replies):
        reply = client.getreply()
        assert reply[0] == code
        assert words in reply[1]
    assert client.quit()[0] == 221


def test_the_size_limit_is_announced_and_a_mail_of_that_size_is_taken(site):
    client = site.connect()
    assert client.esmtp_features["size"] == str(MAX_MESSAGE_BYTES)
    assert client.mail(ADA, [f"SIZE={MAX_MESSAGE_BYTES + 1}"])[0] == 552
    client = site.at_data()
    client.send(b"x" * (MAX_MESSAGE_BYTES - 2) + b"\r\n.\r\n")
    assert client.getreply()[0] == 250
    assert len(site.got[0][0]) == MAX_MESSAGE_BYTES


@pytest.mark.parametrize("site", ["lmtp"], indirect=True)
def test_oversized_mails_of_tiny_lines_are_refused_in_little_memory(site):
    lines = b"a\r\n" * 100_000
    clients = [site.at_data(SEAT, SEAT) for _ in range(4)]
    tracemalloc.start()
    try:
        for _ in range(MAX_MESSAGE_BYTES // len(lines) + 1):
            for client in clients:
                client.send(lines)
        for client in clients:
            client.send(b".\r\n")
            assert [client.getreply()[0], client.getreply()[0]] == [552, 552]
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < MAX_MESSAGE_BYTES / 2
    assert site.got == []


def test_large_mail_waits_its_turn_while_small_mail_goes_on(site, monkeypatch):
    monkeypatch.setattr(smtp_session, "MAX_LARGE_MAILS", 1)
    begun, release = threading.Event(), threading.Event()
    site.receive = lambda raw, _: raw == MAIL or (begun.set(), release.wait())
    large = b"x" * smtp_session.SMALL_MAIL_BYTES + b"\r\n.\r\n"
    first, second = site.at_data(), site.at_data()
    first.send(large)
    eventually(begun.is_set)
    second.send(large)
    code = second.getreply()[0]
    second.sendmail(ADA, [SEAT], MAIL)
    release.set()
    assert (first.getreply()[0], code) == (250, 452)
    third = site.at_data()
    third.send(large)
    assert third.getreply()[0] == 250


def test_a_full_disk_defers(site, monkeypatch):
    def write(self, chunk):
        raise OSError("No space left on device")

    monkeypatch.setattr(smtp_session.SpooledTemporaryFile, "write", write)
    client = site.at_data()
    client.send(MAIL + b".\r\n")
    assert (client.getreply()[0], client.noop()[0], site.got) == (451, 250, [])


def test_connections_past_the_cap_are_told_to_come_back(site, monkeypatch):
    monkeypatch.setattr(smtp_session, "MAX_CONNECTIONS", 1)
    site.connect()
    with pytest.raises(smtplib.SMTPConnectError, match="421"):
        site.connect()


def test_a_silent_client_is_cut_off_and_half_a_mail_is_not_stored(site, monkeypatch):
    monkeypatch.setattr(smtp_session, "DATA_SECONDS", 0.05)
    client = site.at_data()
    client.send(MAIL)
    assert (client.getreply()[0], site.got) == (421, [])


def test_stop_answers_the_mail_being_stored_and_frees_the_port(site):
    begun, release = threading.Event(), threading.Event()
    site.receive = lambda *_: (begun.set(), release.wait())
    busy, idle = site.at_data(), site.connect()
    busy.send(MAIL + b".\r\n")
    eventually(begun.is_set)
    with ThreadPoolExecutor() as pool:
        pool.submit(site.listener.stop)
        farewell = idle.getreply()[0]
        release.set()
    assert (farewell, busy.getreply()[0]) == (421, 250)
    site.listener.start()
    assert site.connect().noop()[0] == 250


def test_a_taken_port_fails_the_start(site):
    rival = SmtpListener(
        "127.0.0.1", site.listener.port, protocol="smtp", accepts=bool, receive=print
    )
    with pytest.raises(OSError, match="in use"):
        rival.start()


def test_it_asks_no_name_server_and_logs_no_token(site, monkeypatch, caplog):
    monkeypatch.setattr(socket, "getfqdn", None)
    caplog.set_level(logging.DEBUG)
    site.fail_with(RuntimeError(SEAT))
    with pytest.raises(smtplib.SMTPDataError):
        site.connect().sendmail(ADA, [SEAT], MAIL)
    assert "RuntimeError" in caplog.text
    assert "s3cr3t" not in caplog.text
    assert "M50" not in caplog.text
