"""A server on loopback stands in for each provider, with the replies that it is known to give."""

from datetime import timedelta

import pytest

from service.matches.create import Creator
from tests.support.bounces import limit_report
from tests.support.world import address_of, sqlite_only

pytestmark = sqlite_only

PROBATION = "Your account is on probation and domains are limited to 100 messages / hour"
REFUSALS = {
    "Proton Bridge": ("DATA", "554 5.0.0 Error: transaction failed"),
    "Mailgun": ("DATA", f"554 {PROBATION}"),
    "Mailgun, at RCPT": ("RCPT", f"554 {PROBATION}"),
    "Yahoo": ("DATA", "550 Request failed; Mailbox unavailable"),
    "GMX, quota": (
        "RCPT",
        "450-Requested mail action not taken: mailbox unavailable\r\n450 Mail send limit exceeded.",
    ),
    "GMX, policy": (
        "RCPT",
        "550-Requested action not taken: mailbox unavailable\r\n550 Reject due to policy.",
    ),
    "Gmail": ("DATA", "550 5.4.5 Daily user sending limit exceeded."),
}


@pytest.mark.parametrize(
    "whose", [pytest.param(None, marks=pytest.mark.slow, id="everyone"), "bo@example.org"]
)
@pytest.mark.parametrize("provider", REFUSALS)
def test_a_refused_turn_is_tried_again_and_its_clock_waits(world, sink, provider, whose):
    step, reply = REFUSALS[provider]
    match = world.ghoul(turn_limit="5m", at_deadline="forfeit")
    sink.refuse(reply, at=step, recipient=whose)
    world.move(match)
    world.wait(minutes=6)
    assert not world.inbox("Bo", "turn")
    sink.behave()
    for _ in range(5):
        if not world.inbox("Bo", "turn"):
            world.wait(minutes=2)
    assert world.seat(match, "Bo").clock_from == world.last("Bo", "turn").at
    assert (world.awaited(match), world.player("Bo").takes_mail) == (["Bo"], True)


def test_an_invitation_that_is_refused_for_days_still_lasts_a_week(world, sink):
    step, reply = REFUSALS["Yahoo"]
    sink.refuse(reply, at=step, recipient=address_of("Ada"))
    match = world.start(creator=Creator.HOST)
    world.wait(days=2)
    sink.behave()
    world.wait(hours=4)
    left = world.deadline(match, "Ada") - world.last("Ada", "invitation").at
    assert abs(left - timedelta(days=7)) < timedelta(minutes=1)


@pytest.mark.slow
def test_gmail_takes_every_mail_for_a_day_and_reports_its_limit_by_mail(world, sink):
    match = world.ghoul(turn_limit="5h", at_deadline="forfeit")
    send, blocked_until, arrived = world.send, world.now + timedelta(days=1), []

    def gmail(*mail):
        send(*mail)
        if world.now < blocked_until:
            world.receive(limit_report(world.mails[-1]))
        else:
            arrived.append(world.mails[-1])

    world.send = gmail
    world.move(match)
    world.wait(hours=28)
    assert sorted(mail.kind for mail in arrived if mail.kind != "reminder") == ["receipt", "turn"]
    assert world.seat(match, "Bo").clock_from == world.last("Bo", "turn").at >= blocked_until
    assert len({mail["Message-ID"] for mail in world.inbox("Bo", "turn")}) == 1
    assert len(sink.mails) < 30
