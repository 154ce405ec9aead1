import multiprocessing
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from service.mail.outgoing import relay as relay_module
from service.mail.outgoing.relay import Relay
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from tests.support.certificates import Certificates
from tests.support.needs import eventually
from tests.support.smtp_sink import SmtpSink

US, ADA, BOB = "play+s3cr3t@games.localhost", "ada@example.org", "bob@example.org"
MAIL = b"Subject: Your turn\r\n\r\n.\r\nBoo\r\n"
LOGIN = ("me@example.org", "pä55/w@rd")


def relay_to(url, **options):
    return closing(Relay(url, helo="games.localhost", **options))


@pytest.fixture
def sink():
    with SmtpSink() as sink:
        yield sink


@pytest.fixture
def relay(sink):
    with relay_to(sink.url) as relay:
        yield relay


@pytest.mark.parametrize("security", ["plain", "starttls", "tls"])
def test_many_mails_share_one_login(security):
    with (
        SmtpSink(security=security, login=LOGIN) as sink,
        relay_to(sink.url, tls=sink.tls) as relay,
    ):
        for _ in range(3):
            relay.send(US, ADA, MAIL)
        assert [(m.sender, m.recipients, m.raw) for m in sink.mails] == [(US, (ADA,), MAIL)] * 3
        assert sink.connections == 1


def test_no_dot_ends_a_mail_early(sink, relay):
    dotted = b".\r\n..\r\n.a\r\n\r\n.\r\n"
    relay.send(US, ADA, dotted)
    relay.send(US, ADA, b"a\n.\rb\r.\nc")
    assert [mail.raw for mail in sink.mails] == [dotted, b"a\r\n.\r\nb\r\n.\r\nc\r\n"]


def test_line_ends_are_mended(sink, relay):
    relay.send("", ADA, MAIL.replace(b"\r\n", b"\n"))
    assert (sink.mails[0].sender, sink.mails[0].raw) == ("", MAIL)


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_certificate_from_a_stranger_or_for_another_name_is_refused(security):
    sink = SmtpSink(security=security)
    sink.certificates = Certificates("other.localhost")
    with sink:
        for tls in (None, sink.certificates.client_context()):
            with (
                relay_to(sink.url, tls=tls) as relay,
                pytest.raises(RelayDown, match="certificate"),
            ):
                relay.send(US, ADA, MAIL)


def test_it_never_goes_on_without_the_tls_that_was_asked_for(sink):
    url = sink.url.replace("smtp:", "smtp+starttls:")
    with relay_to(url) as relay, pytest.raises(RelayDown, match="Cannot start TLS"):
        relay.send(US, ADA, MAIL)
    assert sink.mails == []


def test_check_tries_the_login():
    with SmtpSink(login=("me", "right")) as sink:
        Relay(sink.url, helo="x").check()
        with pytest.raises(RelayDown, match=r"Cannot log in .* 535"):
            Relay(sink.url.replace("right", "wrong"), helo="x").check()


def test_a_relay_that_is_gone_or_never_greets_is_down(sink, relay):
    relay.send(US, ADA, MAIL)
    sink.stop()
    with pytest.raises(RelayDown, match="Cannot connect"):
        relay.send(US, ADA, MAIL)
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        pytest.raises(RelayDown, match="timed out"),
    ):
        Relay(f"smtp://127.0.0.1:{mute.getsockname()[1]}", helo="x", timeout=0.05).check()


def test_a_stale_connection_is_replaced_without_a_failure(sink, relay, monkeypatch):
    relay.send(US, ADA, MAIL)
    sink.restart()
    relay.send(US, ADA, MAIL)
    monkeypatch.setattr(relay_module, "KEEP_SECONDS", 0)
    relay.send(US, ADA, MAIL)
    assert (len(sink.mails), sink.connections) == (3, 3)


@pytest.mark.parametrize(
    ("step", "reply", "failure"),
    [
        ("MAIL", f"553-5.7.1 <{US}>\r\n553 5.7.1 is not yours", RelayDown),
        ("RCPT", "450 4.2.0 Greylisted", TryLater),
        ("RCPT", "421 4.3.2 Closing", TryLater),
        ("RCPT", "550 5.1.1 Who?", Undeliverable),
        ("DATA", "554 5.7.1 Looks like spam", TryLater),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", TryLater),
    ],
)
def test_a_refusal_is_one_line_without_tokens_and_spoils_no_later_mail(
    sink, relay, step, reply, failure
):
    relay.send(US, ADA, MAIL)
    sink.refuse(reply, at=step)
    with pytest.raises(
        failure, match=rf"\AThe relay answered {step} with {reply[:3]} .*\Z"
    ) as caught:
        relay.send(US, ADA, MAIL)
    assert "s3cr3t" not in str(caught.value)
    sink.behave()
    relay.send(US, BOB, MAIL)
    assert [mail.recipients for mail in sink.mails] == [(ADA,), (BOB,)]


def test_a_password_that_the_relay_echoes_is_hidden():
    with SmtpSink(login=LOGIN) as sink, relay_to(sink.url) as relay:
        sink.refuse(f"535 {LOGIN[1]} has expired", at="MAIL")
        with pytest.raises(RelayDown, match=r"535 \*\*\* has expired"):
            relay.send(US, ADA, MAIL)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["RCPT", "DATA"])
def test_a_hang_on_one_recipient_is_that_mails_trouble(sink, step):
    sink.hang(recipient=ADA, at=step)
    with relay_to(sink.url, timeout=1) as relay, pytest.raises(TryLater, match="timed out"):
        relay.send(US, ADA, MAIL)


def test_a_slow_recipient_holds_up_no_other_thread(sink, relay):
    sink.hang(recipient=ADA)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(relay.send, US, ADA, MAIL)
        eventually(lambda: sink.hanging)
        list(pool.map(lambda _: relay.send(US, BOB, MAIL), range(20)))
        sink.behave()
        slow.result()
    assert [mail.recipients for mail in sink.mails] == [(BOB,)] * 20 + [(ADA,)]


def test_a_forked_child_leaves_its_parents_connection_alone(sink, relay):
    relay.send(US, ADA, MAIL)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: (relay.send(US, BOB, MAIL), relay.close()), daemon=True
    )
    child.start()
    child.join(60)
    relay.send(US, ADA, MAIL)
    assert (child.exitcode, len(sink.mails), sink.connections) == (0, 3, 2)


def test_smtputf8_is_used_only_where_idna_will_not_do(sink, relay):
    relay.send(US, "ada@straße.example", MAIL)
    relay.send(US, "花子@example.org", MAIL + "こんにちは\r\n".encode())
    assert [(mail.recipients, mail.options) for mail in sink.mails] == [
        (("ada@xn--strae-oqa.example",), ()),
        (("花子@example.org",), ("BODY=8BITMIME", "SMTPUTF8")),
    ]


def test_a_relay_without_smtputf8_cannot_reach_such_an_address():
    with SmtpSink(smtputf8=False) as sink, relay_to(sink.url) as relay:
        with pytest.raises(Undeliverable, match="SMTPUTF8") as caught:
            relay.send(US, "花子@example.org", MAIL)
        assert not caught.value.bad_address


@pytest.mark.parametrize(
    "recipient", [f"{ADA}>\r\nRCPT TO:<{BOB}", f"{ADA}> X", f"{ADA},{BOB}", "ada@☃..example"]
)
def test_a_malformed_address_never_reaches_the_wire(sink, relay, recipient):
    with pytest.raises(Undeliverable, match="malformed"):
        relay.send(US, recipient, MAIL)
    assert sink.connections == 0
