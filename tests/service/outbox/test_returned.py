"""Mail that the relay took and that came back, and turns of which a player was never told."""

from datetime import timedelta
from itertools import product

import pytest
from sqlmodel import select

from service.admin.stuck import retry_one
from service.mail.outgoing.smtp_errors import TryLater
from service.store import Delivery, OutboxPause, Status
from tests.support.bounces import BLOCKED, NO_MAILBOX, bounce_of, limit_report
from tests.support.world import World, address_of, sqlite_only, who_got_what


def is_paused(world):
    return any(until > world.now for until in world.rows(select(OutboxPause.until)))


def pass_deadline(world, match, name):
    world.skip_to(world.deadline(match, name))
    return world.sweep()


def test_only_a_bounce_that_blames_the_address_stops_mail(world):
    world.start("candy")
    ada, bo = world.last("Ada"), world.last("Bo")
    assert not world.deliver(bounce_of(ada, *BLOCKED))
    world.deliver(bounce_of(bo, *NO_MAILBOX))
    assert (world.player("Ada").takes_mail, world.player("Bo").takes_mail) == (True, False)
    assert (ada.row.delivery, bo.row.delivery) == (Delivery.FAILED, Delivery.FAILED)
    assert "Client host blocked" in ada.row.error


@sqlite_only
def test_a_reply_address_that_a_server_echoes_is_not_shown_to_the_host(world):
    world.ghoul()
    turn = world.last("Ada")
    world.deliver(bounce_of(turn, "5.7.1", f"554 5.7.1 Spam from {turn['Reply-To']}"))
    assert "Spam from" in turn.row.error
    assert turn.row.nonce not in turn.row.error


@pytest.mark.slow
@pytest.mark.parametrize("at_deadline", ["stand-in", "forfeit"])
def test_a_turn_whose_mail_bounced_is_no_miss_and_the_match_goes_on(world, at_deadline):
    match = world.ghoul(at_deadline=at_deadline)
    for _ in range(4):
        world.deliver(bounce_of(world.last("Ada", "turn"), *BLOCKED))
        pass_deadline(world, match, "Ada")
        assert world.moves(match)[-1].made_by == "stand-in"
        world.move(match, "Bo")
    assert (world.seat(match, "Ada").misses, len(world.inbox("Ada", "turn"))) == (0, 5)
    pass_deadline(world, match, "Ada")  # She was told of this one.
    seat = world.seat(match, "Ada")
    assert seat.resigned if at_deadline == "forfeit" else seat.misses == 1


@pytest.mark.slow
@sqlite_only
def test_a_turn_whose_mail_was_given_up_is_no_forfeit(world):
    match = world.ghoul(turn_limit="1h", at_deadline="forfeit")
    world.relay_fault = lambda to: to == address_of("Bo") and TryLater("554 5.0.0")
    world.move(match)
    world.wait(days=5, hours=3)
    assert [move.made_by for move in world.moves(match)] == [None, "stand-in"]
    assert (world.match(match).status, world.seat(match, "Bo").misses) == (Status.PLAYING, 0)


def test_a_bounce_that_comes_after_the_deadline_takes_the_miss_back(world):
    match = world.ghoul()
    for _ in range(3):
        if world.awaited(match) == ["Bo"]:
            world.move(match)
        pass_deadline(world, match, "Ada")
    assert world.view(match, "Ada").me.absent
    for _ in range(2):
        world.deliver(bounce_of(world.inbox("Ada", "turn")[0], *BLOCKED))
    assert world.seat(match, "Ada").misses == 2
    assert "ada turn" in who_got_what(world.move(match))


@sqlite_only
def test_the_bounce_of_a_turn_that_was_played_takes_no_other_miss_back(world):
    match = world.ghoul()
    world.move(match)
    world.move(match)
    pass_deadline(world, match, "Ada")
    world.deliver(bounce_of(world.inbox("Ada", "turn")[0], *BLOCKED))
    assert world.seat(match, "Ada").misses == 1


def test_a_bounce_that_is_ruled_on_before_its_mail_is_marked_sent_counts(world):
    match = world.ghoul()

    def bounce_at_once(*mail):
        del world.send
        World.send(world, *mail)
        world.deliver(bounce_of(world.mails[-1], *BLOCKED))

    world.send = bounce_at_once
    world.move(match)
    assert world.last("Bo", "turn").row.delivery == Delivery.FAILED
    assert world.seat(match, "Bo").clock_from


def test_the_talk_in_a_mail_that_bounced_comes_with_the_next(world):
    match = world.ghoul()
    world.command(match, "Ada", "say", "Mind the pumpkin")
    world.move(match)
    world.deliver(bounce_of(world.last("Bo", "turn"), *BLOCKED))
    world.wait(days=2)
    assert world.last("Bo", "reminder").says("Mind the pumpkin")


def test_a_failed_turn_that_the_host_sends_again_has_its_full_time(world):
    match = world.ghoul()
    world.command(match, "Bo", "give", "1d")
    turn = world.last("Ada")
    world.deliver(bounce_of(turn, *BLOCKED))
    world.wait(days=1)
    retry_one(world.site, f"outbox:{turn.row.id}")
    world.run()
    assert world.deadline(match, "Ada") == world.now + timedelta(days=4)


def test_a_reported_limit_pauses_the_outbox_and_the_mail_goes_again(world):
    match, other = world.ghoul(), world.ghoul("Cy", "Di")
    turn = world.last("Ada")
    world.deliver(limit_report(turn))
    assert not world.move(other)
    assert who_got_what(world.wait(minutes=10)) == ["ada turn", "cy receipt", "di turn"]
    assert world.last("Ada")["Message-ID"] == turn["Message-ID"]
    assert world.deadline(match, "Ada") == world.now + timedelta(days=3)
    assert world.player("Ada").takes_mail


@sqlite_only
def test_a_limit_that_names_no_mail_of_ours_changes_nothing(world):
    world.ghoul()
    turn = world.last("Ada")
    made_up = f"<{turn.row.nonce}{'a' * 16}@ghostpost.localhost>".encode()
    world.deliver(limit_report(turn).replace(turn["Message-ID"].encode(), made_up))
    assert (is_paused(world), world.wait(hours=1)) == (False, [])


@sqlite_only
def test_a_limit_that_is_reported_long_after_pauses_nothing_and_restarts_no_clock(world):
    match = world.ghoul()
    deadline = world.deadline(match, "Ada")
    world.wait(days=1)
    world.deliver(limit_report(world.last("Ada")))
    assert not is_paused(world)
    assert who_got_what(world.wait(minutes=10)) == ["ada turn"]
    assert world.deadline(match, "Ada") == deadline + timedelta(minutes=10)


@sqlite_only
@pytest.mark.parametrize(("forgers", "most"), [(1, 3), pytest.param(7, 18, marks=pytest.mark.slow)])
def test_forged_limits_pause_the_outbox_only_so_often(world, forgers, most):
    names, pauses = [f"Forger{number}" for number in range(forgers)], 0
    for name in names:
        world.ghoul(name, "Bo")
    for command, name in product(("help", "status", "rules", "help"), names):
        (answer,) = world.reply(world.last(name), command)
        world.deliver(limit_report(answer))
        pauses += is_paused(world)
        world.wait(minutes=10)
    assert pauses == most


@pytest.mark.slow
@sqlite_only
def test_a_player_who_forges_a_limit_for_every_mail_cannot_stall_the_match(world):
    match = world.ghoul(turn_limit="5h")

    def forge(*mail):
        World.send(world, *mail)
        if mail[1] == address_of("Ada"):
            world.receive(limit_report(world.mails[-1]))

    world.send = forge
    world.deliver(limit_report(world.last("Ada")))
    for _ in range(5):
        if not world.moves(match):
            world.wait(days=1)
    assert world.moves(match)[0].made_by == "stand-in"
