"""Every address here is on loopback and every domain is local, so the DNS is never asked."""

import re
import smtplib
from contextlib import contextmanager

import pytest

from ghostpost import wiring
from ghostpost.settings import Settings
from service.mail.incoming.connect import listener_for
from service.runtime import downtime
from tests.support.dovecot import Dovecot
from tests.support.host import contents, ghostpost
from tests.support.needs import free_port
from tests.support.provider import rewritten
from tests.support.redis_server import RedisServer
from tests.support.served import Served
from tests.support.smtp_sink import SmtpSink
from tests.support.world import World


def verdicts(output):
    return {topic: verdict for verdict, topic in re.findall(r"^(\w+) +(.+?)  ", output, re.M)}


@contextmanager
def listening(site, protocol):
    listener = listener_for(site, "127.0.0.1", 0, protocol)
    listener.start()
    try:
        yield f"127.0.0.1:{listener.port}"
    finally:
        listener.stop()


def test_a_sound_site_passes(world, host):
    with (
        SmtpSink(login=("me", "hunter2")) as relay,
        RedisServer() as redis,
        listening(world.site, "smtp") as smtp,
        listening(world.site, "lmtp") as lmtp,
    ):
        said = host("doctor", relay_url=relay.url, redis_url=redis.url, smtp_in=smtp, lmtp_in=lmtp)
        wrong = host("doctor", code=1, smtp_in=smtp, address="other@ghostpost.localhost")
    passed = {topic for topic, verdict in verdicts(said).items() if verdict == "ok"}
    assert passed == {"store", "workers", "queues", "broker", "listener", "relay"}
    assert "hunter2" not in said
    assert "refuses mail for other@ghostpost.localhost" in wrong
    assert not contents(world.site.store)["inbox"]


def test_each_failure_says_what_to_do_and_shows_no_password():
    closed = f"127.0.0.1:{free_port()}"
    with SmtpSink(login=("me", "another")) as relay:
        said = ghostpost(
            "doctor",
            code=1,
            database_url=f"postgresql://me:hunter2@{closed}/games",
            redis_url=f"redis://:hunter2@{closed}",
            relay_url=f"smtp://me:hunter2@127.0.0.1:{relay.port}",
            imap_url=f"imap://me:hunter2@{closed}",
            smtp_in=closed,
            host_token="hunter2",
        )
    advised = re.findall(r"^FAIL +(\w+).*\n +\w", said, re.M)
    assert advised == ["settings", "store", "broker", "listener", "relay", "mailbox"]
    assert "Cannot log in to the relay" in said
    assert said.count("app password") == 1  # The mailbox did not get as far as a login.
    assert "hunter2" not in said


def test_a_bad_setting_is_named():
    assert "GHOSTPOST_RELAY_URL is wrong" in ghostpost("doctor", code=1, relay_url="hunter2")


def test_a_site_that_never_ran_has_no_worker(nowhere_yet):
    ghostpost("migrate", **nowhere_yet)
    assert "No sweep has run yet" in ghostpost("doctor", code=1, **nowhere_yet)


def test_a_listener_in_another_container_is_known_by_its_pulse(world, host):
    downtime.send_heartbeat(world.site, "listen")
    assert verdicts(host("doctor", smtp_in=f"127.0.0.1:{free_port()}"))["listener"] == "ok"


def test_a_round_trip_that_does_not_come_back_fails(host):
    with SmtpSink() as relay:
        lost = host("doctor", "--round-trip", "--wait=0", code=1, relay_url=relay.url)
        relay.refuse("550 5.1.1 No such user")
        refused = host("doctor", "--round-trip", code=1, relay_url=relay.url)
    assert "did not come back" in lost
    assert "No such user" in refused
    assert not re.search("[a-z2-7]{32}", lost + refused)


def test_no_round_trip_is_tried_while_the_site_is_not_running(tmp_path):
    ghostpost("migrate", data=tmp_path)
    with SmtpSink() as relay:
        said = ghostpost("doctor", "--round-trip", code=1, data=tmp_path, relay_url=relay.url)
    assert (verdicts(said)["round trip"], relay.mails) == ("skip", [])


def round_trip(site, relay):
    settings = {
        name.removeprefix("GHOSTPOST_"): value
        for name, value in site.environment.items()
        if name.startswith("GHOSTPOST_")
    }
    said = ghostpost("doctor", "--round-trip", **settings)
    assert verdicts(said)["round trip"] == "ok"
    assert "ignored: robot" in ghostpost("mail", "play@ghostpost.localhost", **settings)
    assert len(relay.mails) == 1
    return said


@pytest.mark.slow
def test_a_round_trip_through_the_listener_gets_no_answer(tmp_path):
    with SmtpSink() as relay, Served(tmp_path, relay_url=relay.url) as site:

        def pass_on(mail):
            with smtplib.SMTP("127.0.0.1", site.smtp_port, "localhost") as smtp:
                smtp.sendmail(mail.sender, mail.recipients, mail.raw)

        relay.on_mail = pass_on
        round_trip(site, relay)


@pytest.mark.slow
def test_a_round_trip_through_a_mailbox_gets_no_answer(tmp_path):
    with Dovecot() as box, SmtpSink(on_mail=lambda mail: box.deliver("play", mail.raw)) as relay:
        settings = {"imap_url": box.url("play", "imap"), "plus_addressing": "false"}
        with Served(tmp_path, relay_url=relay.url, **settings) as site:
            assert verdicts(round_trip(site, relay))["mailbox"] == "ok"


@pytest.mark.parametrize(
    ("changes", "settings", "advice"),
    [
        (["Message-ID"], {"plus_addressing": "off"}, None),
        (["Reply-To"], {}, None),
        (["Message-ID", "Reply-To"], {}, "GHOSTPOST_PLUS_ADDRESSING=off"),
        (
            ["Message-ID"],
            {"plus_addressing": "off", "relay_keeps_message_id": "yes"},
            "GHOSTPOST_RELAY_KEEPS_MESSAGE_ID=no",
        ),
    ],
)
def test_a_round_trip_notices_a_relay_that_would_lose_every_reply(
    sqlite_store, monkeypatch, changes, settings, advice
):
    world = World(sqlite_store, **vars(Settings(**settings).config))
    monkeypatch.setattr(wiring, "open_site", lambda _: world.site)
    with SmtpSink(on_mail=lambda mail: world.deliver(rewritten(mail.raw, changes))) as relay:
        code = 1 if advice else 0
        said = ghostpost("doctor", "--round-trip", code=code, relay_url=relay.url, **settings)
    assert verdicts(said)["round trip"] == ("FAIL" if advice else "ok")
    assert (advice or "came back") in said
