"""The daily cap."""

from datetime import timedelta

import pytest
from sqlmodel import select

from service.mail.outgoing.smtp_errors import RelayDown
from service.store import Delivery, MailKind, OutboxPause, OutboxRow
from tests.support.world import World, who_got_what

pytestmark = pytest.mark.usefixtures("no_errors_logged")


def spend_all_but_the_reserve(world):
    """Six mails of eight."""
    match = world.ghoul()
    world.move(match)
    world.move(match)
    return match


def test_the_last_quarter_of_the_cap_goes_to_turns(store):
    world = World(store, mails_per_day=8)
    match = spend_all_but_the_reserve(world)
    assert who_got_what(world.move(match)) == ["bo turn"]
    assert who_got_what(world.move(match)) == ["ada turn"]
    assert not world.rows(select(OutboxPause))


@pytest.mark.slow
def test_a_receipt_that_waited_is_sent_unless_a_later_mail_has_shown_the_move(store):
    world = World(store, mails_per_day=8)
    match = spend_all_but_the_reserve(world)
    world.move(match)
    world.move(match)
    assert not world.wait(hours=23)
    assert who_got_what(world.wait(hours=1)) == ["bo receipt"]
    dropped = select(OutboxRow.address, OutboxRow.kind).filter_by(delivery=Delivery.DROPPED)
    assert world.rows(dropped) == [("ada@example.org", MailKind.RECEIPT)]


def test_a_refusal_does_not_wait(sqlite_store):
    world = World(sqlite_store, mails_per_day=8)
    spend_all_but_the_reserve(world)
    assert who_got_what(world.reply(world.last("Bo", "turn"), "pass")) == ["bo refusal"]


def test_a_receipt_that_carries_talk_does_not_wait(sqlite_store):
    world = World(sqlite_store, mails_per_day=8)
    match = spend_all_but_the_reserve(world)
    world.command(match, "Bo", "say", "Your go")
    world.move(match)
    assert world.last("Ada", "receipt").says("Your go")


def test_a_reminder_waits_for_turns(sqlite_store):
    world = World(sqlite_store, mails_per_day=3)
    match = world.ghoul(turn_limit="8h")
    assert not world.wait(hours=7)
    assert who_got_what(world.move(match)) == ["bo turn"]


def test_when_the_cap_is_spent_no_mail_goes_and_no_clock_runs(sqlite_store):
    world = World(sqlite_store, mails_per_day=4)
    match, other = world.ghoul(), world.ghoul("Cy", "Di", turn_limit="20s")
    assert not world.move(match)
    world.tick(30)
    assert world.deadline(other, "Cy") >= world.now + timedelta(seconds=16)
    assert "4 mails a day" in world.rows(select(OutboxPause.reason))[0]
    world.command(other, "Di", "give", "2d")  # since the skip counts no downtime
    world.skip_to(world.now + timedelta(days=1))
    assert who_got_what(world.sweep()) == ["ada receipt", "bo turn"]
    assert world.seat(match, "Bo").clock_from == world.now


def test_mail_that_did_not_go_counts_against_neither_cap(sqlite_store):
    world = World(sqlite_store, mails_per_day=3, mails_per_hour=1)
    world.relay_fault = lambda _: RelayDown("421")
    world.start("candy", ("Ada", "Bo", "Cy", "Di"))
    world.wait(seconds=10)
    world.relay_fault = lambda _: None
    sent = []
    for _ in range(4):
        world.skip_to(world.now + timedelta(hours=1))
        sent.append(len(world.sweep()))
    assert sent == [1, 1, 1, 0]
