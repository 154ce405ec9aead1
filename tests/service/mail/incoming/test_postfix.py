"""The lines in deploy/postfix/, in a real Postfix."""

import smtplib

import pytest

from service.mail.envelope import Envelope, Rejected
from service.mail.incoming.smtp_listener import SmtpListener
from service.mail.outgoing.relay import Relay
from service.mail.outgoing.smtp_errors import TryLater, Undeliverable
from tests.support.needs import eventually
from tests.support.postfix import Postfix

DOMAIN = "games.localhost"
MAIL = b"Subject: a move\r\n\r\n.caf\xe9\r\n"
ADA, ONE, TWO = "ada@example.org", f"play+one@{DOMAIN}", f"play+two@{DOMAIN}"


@pytest.fixture
def site():
    got, errors = [], []

    def receive(raw, envelope):
        if errors:
            raise errors.pop()
        got.append((raw, envelope))

    listener = SmtpListener("127.0.0.1", 0, protocol="lmtp", accepts=bool, receive=receive)
    listener.start()
    with Postfix(DOMAIN, lmtp_port=listener.port) as postfix:
        yield postfix, got, errors
    listener.stop()


def test_lmtp_gets_the_mail_through_an_outage_and_a_restart(site):
    postfix, got, errors = site
    errors.append(OSError())
    postfix.send("", [ONE, TWO], MAIL)
    eventually(lambda: postfix.log.count("status=deferred") == 2, "a deferral for each recipient")
    postfix.restart()
    eventually(lambda: postfix.log.count("status=sent") == 2, "a delivery for each recipient")
    [(raw, envelope)] = got
    assert raw.endswith(b"\r\n\r\n.caf\xe9\r\n")
    assert envelope == Envelope("", (ONE, TWO))


def test_a_rejection_bounces_with_its_reason(site):
    postfix, _, errors = site
    errors.append(Rejected("Nested too deeply"))
    postfix.send(ADA, [ONE], MAIL)
    eventually(lambda: "status=bounced" in postfix.log)
    assert "550 5.6.0 Nested too deeply" in postfix.log


def test_other_addresses_are_refused_in_words_that_the_relay_client_understands(site):
    relay = Relay(site[0].url, helo="client.localhost")
    with pytest.raises(TryLater, match="Relay access denied"):
        relay.send(ADA, "bob@example.org", MAIL)
    with pytest.raises(Undeliverable) as refusal:
        relay.send(ADA, f"nobody@{DOMAIN}", MAIL)
    assert refusal.value.bad_address


@pytest.mark.slow
def test_the_pipe_is_run_once_for_each_recipient_and_again_after_exit_75():
    script = (
        'cat >/dev/null; [ -e out/tried ] || { touch out/tried; exit 75; }; echo "$@" >>out/got'
    )
    with Postfix(DOMAIN, pipe=["/bin/sh", "-c", f"PATH=/usr/bin:/bin; {script}", "-"]) as postfix:
        (postfix.folder / "out").mkdir()
        (postfix.folder / "out").chmod(0o777)
        postfix.send("", [ONE, TWO], MAIL)
        eventually(lambda: postfix.log.count("status=sent") == 2)
        assert "status=deferred" in postfix.log
        assert sorted((postfix.folder / "out" / "got").read_text().splitlines()) == [
            f"--sender=MAILER-DAEMON --recipient={address}" for address in (ONE, TWO)
        ]
        with pytest.raises(smtplib.SMTPRecipientsRefused):
            postfix.send(ADA, ["bob@example.org"], MAIL)
