import re
from datetime import timedelta

import pytest

from service.mail.envelope import Envelope
from service.mail.incoming import intake
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.runtime import downtime
from tests.support.world import World


@pytest.fixture
def world(store):
    """Errors are logged here on purpose."""
    return World(store)


def broken(*_):
    raise ZeroDivisionError


@pytest.mark.parametrize("how", ["one", "all"])
@pytest.mark.parametrize(
    ("fault", "listed"),
    [
        (
            "service.inbox.rulings.route_mail",
            r"(inbox:\d+) +a mail from ada@example.org .* ZeroDivision",
        ),
        ("engine.Match.bot_move", r"(seat:\d+) +the clock or bot of Wisp"),
        (
            "service.mail.outgoing.send.compose",
            r"(outbox:\d+) +turn to ada@example.org .* ZeroDivision",
        ),
    ],
)
def test_what_was_set_aside_is_listed_and_retried(world, host, monkeypatch, fault, listed, how):
    match = world.start(names=("Ada",), bots=1)
    world.command(match, "Ada", "set", "receipts off")
    turns = len(world.inbox("Ada", "turn"))
    with monkeypatch.context() as patch:
        patch.setattr(fault, broken)
        world.move(match)
        world.wait(hours=1)
    item = re.search(listed, host("stuck", code=1))[1]
    assert "ghostpost stuck" in host("doctor", code=1)
    assert "tried again" in host("retry", item if how == "one" else "--all")
    world.run()
    assert len(world.inbox("Ada", "turn")) == turns + 1
    assert host("stuck") == "Nothing is stuck.\n"
    assert "not waiting for a retry" in host("retry", item, code=1)


def test_a_paused_outbox_says_why_and_can_be_hurried(world, host):
    world.relay_fault = lambda _: RelayDown("535 Wrong password")
    world.start()
    world.wait(minutes=5)
    assert "since 2027-03-01 12:00 UTC: 535 Wrong password" in host("stuck", code=1)
    world.relay_fault = lambda _: None
    host("retry", "--all")
    world.run()
    assert len(world.mails) == 2


def test_a_mail_that_the_relay_keeps_refusing_is_named_and_can_be_hurried(world, host):
    world.relay_fault = lambda to: to.startswith("bo@") and TryLater("554 Relay access denied")
    world.start()
    world.wait(minutes=5)
    assert re.search(r"outbox:\d+ +\w+ to bo@example.org .* access denied", host("stuck", code=1))
    world.relay_fault = lambda _: None
    assert "1 item will be tried again" in host("retry", "--all")
    assert [mail.to for mail in world.run()] == ["bo@example.org"]
    assert host("stuck") == "Nothing is stuck.\n"


def test_a_mail_that_the_relay_refused_can_be_sent_after_all(world, host):
    world.relay_fault = lambda _: Undeliverable("550 Looks like spam")
    world.start()
    world.relay_fault = lambda _: None
    host("retry", re.search(r"outbox:\d+", host("mail", "ada@example.org"))[0])
    world.run()
    assert [mail.to for mail in world.mails] == ["ada@example.org"]


def test_silent_parts_and_overdue_work_are_named(world, host):
    world.start(turn_limit="1h")
    downtime.send_heartbeat(world.site, "listen")
    intake.receive(world.site, world.write("Ada", "help"), Envelope())
    world.now += timedelta(days=1)
    said = host("stuck", code=1)
    assert "No sweep has run since 2027-03-01 12:00 UTC" in said
    assert "`ghostpost listen` has been silent" in said
    assert re.findall(r"--queue (\w+)", said) == ["rulings", "bots"]


@pytest.mark.parametrize("item", ["12", "inbox:x", "inbox:" + "9" * 30, "match:1", "inbox:²"])
def test_an_item_that_is_none_is_refused(host, item):
    assert "such as inbox:12" in host("retry", item, code=1)
