"""Refusals by a real SMTP server: a recipient's trouble stays theirs, and a quota costs nothing."""

from contextlib import closing
from datetime import timedelta

import pytest
from sqlmodel import select, update

from service.mail.outgoing.relay import Relay
from service.matches.create import Creator
from service.store import Delivery, OutboxPause, OutboxRow, Seat, Status
from tests.support.smtp_sink import SmtpSink
from tests.support.world import World, address_of, who_got_what

pytestmark = pytest.mark.slow

DENIED = "554 5.7.1 Relay access denied"
QUOTA = "550 Pumpkins all used up"
at_either_step = pytest.mark.parametrize("step", ["RCPT", "DATA"])


def refuse(sink, *names, at="RCPT"):
    for name in names:
        sink.refuse(DENIED, recipient=address_of(name), at=at)


def has_paused(world):
    return bool(world.rows(select(OutboxPause)))


def deliveries(world, name):
    mine = select(OutboxRow.delivery).where(OutboxRow.address == address_of(name))
    return world.rows(mine.order_by(OutboxRow.id))


def sweep_once_after(world, **duration):
    world.skip_to(world.now + timedelta(**duration))
    return world.sweep()


@at_either_step
def test_one_refused_recipient_stops_no_other_mail_or_clock(world, sink, step):
    other = world.ghoul("Cy", "Di")
    deadline = world.deadline(other, "Cy")
    match = world.ghoul()
    refuse(sink, "Bo", at=step)
    assert who_got_what(world.move(match)) == ["ada receipt"]
    world.wait(hours=1)
    assert (has_paused(world), world.deadline(other, "Cy")) == (False, deadline)
    assert who_got_what(world.move(other)) == ["cy receipt", "di turn"]


def test_a_mail_is_given_up_after_five_days_in_which_other_mail_went(world, sink):
    match = world.ghoul()
    refuse(sink, "Bo")
    world.move(match)
    world.wait(days=5)
    assert world.seat(match, "Bo").clock_from is None
    world.wait(hours=12)
    assert deliveries(world, "Bo") == [Delivery.SENT, Delivery.FAILED]
    assert world.seat(match, "Bo").clock_from
    assert world.player("Bo").takes_mail


def test_a_mail_that_waited_behind_a_refused_one_is_tried_again_within_the_hour(world, sink):
    match = world.ghoul()
    sink.refuse("421 Closing down", at="MAIL")
    world.reply(world.last("Bo"), "status")
    world.move(match)
    sink.behave()
    refuse(sink, "Bo")
    world.wait(minutes=50)
    sink.behave()
    assert "bo turn" in who_got_what(world.wait(hours=1))


def test_a_strangers_bad_addresses_hold_up_nothing(world, sink):
    match = world.ghoul()
    deadline = world.deadline(match, "Ada")
    refuse(sink, "V", "W", "X", "Y", "Z")
    world.start("candy", ("V", "W", "X", "Y", "Z"))
    world.wait(minutes=30)
    world.start("candy", ("X", "Y", "Cy"))
    assert world.inbox("Cy", "turn")
    world.wait(minutes=30)
    assert (has_paused(world), world.deadline(match, "Ada")) == (False, deadline)


def test_refused_mail_does_not_use_up_the_hourly_cap(store):
    world = World(store, mails_per_hour=3)
    with SmtpSink() as sink, closing(Relay(sink.url, helo="games.localhost")) as relay:
        world.send = relay.send
        refuse(sink, "X", "Y")
        world.start("candy", ("X", "Y", "Cy"))
        world.wait(minutes=5)
        assert (has_paused(world), len(sink.mails)) == (False, 1)


@at_either_step
def test_a_spent_quota_pauses_the_outbox_and_every_clock(world, sink, step):
    match, other = world.ghoul(), world.ghoul("Cy", "Di", turn_limit="20s")
    sink.refuse(QUOTA, at=step)
    world.move(match)
    world.tick(40)
    assert world.deadline(other, "Cy") >= world.now + timedelta(seconds=16)


def test_a_quota_that_is_spent_for_weeks_drops_nothing(world, sink):
    match = world.ghoul()
    sink.refuse("450 4.2.0 Greylisted", recipient=address_of("Cy"))
    world.ghoul("Cy", "Di")
    sink.behave()
    sink.refuse(QUOTA)
    world.move(match)
    for _ in range(45):
        sweep_once_after(world, hours=12)
    assert not world.rows(select(OutboxRow).where(OutboxRow.delivery == Delivery.FAILED))
    sink.behave()
    assert {"ada receipt", "bo turn", "cy turn"} <= set(who_got_what(world.wait(minutes=10)))
    assert world.seat(match, "Bo").clock_from == world.last("Bo", "turn").at


@at_either_step
def test_a_spent_quota_never_drops_the_only_mail_in_the_queue(world, sink, step):
    match = world.ghoul()
    world.command(match, "Ada", "set", "receipts off")
    sink.refuse(QUOTA, at=step)
    world.move(match)
    for _ in range(45):
        sweep_once_after(world, days=1)
    assert (has_paused(world), world.seat(match, "Bo").clock_from) == (False, None)
    sink.behave()
    assert who_got_what(world.wait(minutes=10)) == ["bo turn"]


def test_a_player_who_cannot_be_told_that_their_move_was_refused_loses_no_time(world, sink):
    match = world.ghoul(turn_limit="1h")
    sink.refuse(QUOTA)
    for _ in range(2):
        world.reply(world.last("Ada"), "play RE M50")
    world.wait(hours=3)
    sink.behave()
    world.wait(minutes=10)
    left = world.deadline(match, "Ada") - world.inbox("Ada", "refusal")[0].at
    assert timedelta(hours=1) <= left <= timedelta(minutes=70)


def test_a_refused_player_gains_no_time_once_other_mail_goes(world, sink):
    match = world.ghoul(turn_limit="1h")
    refuse(sink, "Ada")
    world.reply(world.last("Ada"), "play RE M50")
    world.reply(world.last("Bo"), "status")
    world.wait(minutes=61)
    assert [move.made_by for move in world.moves(match)] == ["stand-in"]


def test_an_invitation_does_not_lapse_while_the_quota_is_spent(world, sink):
    sink.refuse(QUOTA)
    match = world.start(creator=Creator.HOST)
    with world.site.store.write() as session:  # Shortens the week that an invitation lasts.
        session.exec(update(Seat).values(extra_seconds=-7 * 86400 + 600, due_at=world.now))
    world.wait(hours=1)
    assert world.match(match).status == Status.INVITING


def test_the_last_mail_of_a_quota_does_not_put_the_blame_on_a_recipient(world, sink):
    match, send = world.ghoul(), world.send

    def spend_the_quota_meanwhile(*mail):
        world.send = send
        send(*mail)
        sink.refuse(QUOTA)
        sweep_once_after(world, seconds=1)  # Another worker sends Ada's receipt.

    world.send = spend_the_quota_meanwhile
    world.move(match)
    for _ in range(45):
        sweep_once_after(world, hours=4)
    sink.behave()
    assert "ada receipt" in who_got_what(world.wait(minutes=10))


def test_a_resumed_outbox_tries_other_mail_and_then_stays_open(world, sink):
    match, other = world.ghoul(), world.ghoul("Cy", "Di")
    refuse(sink, "Ada", "Bo", "X", "Y", "Z")
    world.move(match)
    world.wait(hours=1)
    world.start("candy", ("X", "Y", "Z"))
    assert not world.move(other)
    assert who_got_what(world.wait(minutes=30)) == ["cy receipt", "di turn"]
    [pause] = world.rows(select(OutboxPause))
    world.wait(hours=2)
    assert world.rows(select(OutboxPause.until)) == [pause.until]


def test_a_missing_mailbox_is_marked_as_bounced_at_once(world, sink):
    sink.refuse("550 5.1.1 No such mailbox", recipient=address_of("Bo"))
    world.ghoul()
    assert world.player("Bo").bounced
    assert deliveries(world, "Bo") == [Delivery.FAILED]
