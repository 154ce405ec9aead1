"""The system clock is set back, or forward, by an hour."""

from datetime import timedelta

import pytest

from ghostpost.doctor.processes import check_work
from service.admin.health import is_running
from service.admin.stuck import find_stuck
from service.jobs.sweep import resume
from service.mail.outgoing.smtp_errors import RelayDown
from service.outbox import queue
from service.runtime import downtime
from service.runtime.site import Job
from tests.support.world import World, who_got_what

HOUR = timedelta(hours=1)


def store_a_move(world, match):
    """With its wake-up call lost."""
    world.receive(world.draft(world.last("Ada", "turn"), world.legal_move(match, "Ada")))
    world.wakes.clear()


def rule_but_send_nothing(world, match):
    store_a_move(world, match)
    world.now += timedelta(seconds=2)
    world.jobs[Job.RULE]()
    world.wakes.clear()


@pytest.mark.parametrize("sweeps_missed", [timedelta(), 3 * HOUR])
def test_a_stored_move_is_ruled_on(world, sweeps_missed):
    match = world.ghoul()
    world.now += sweeps_missed
    store_a_move(world, match)
    world.now -= HOUR
    world.tick(4)
    assert len(world.moves(match)) == 1


def test_waiting_mail_goes_after_a_restart(world):
    rule_but_send_nothing(world, world.ghoul())
    world.now -= HOUR
    resume(world.site)
    assert who_got_what(world.sweep()) == ["ada receipt", "bo turn"]


@pytest.mark.parametrize("is_claimed_first", [True, False])
def test_a_claimed_mail_is_taken_over_neither_sooner_nor_later(world, is_claimed_first):
    match = world.ghoul()
    if not is_claimed_first:
        world.now -= HOUR
    rule_but_send_nothing(world, match)
    claimed = queue.claim(world.site, None)
    if is_claimed_first:
        world.now -= HOUR
    world.sweep()
    assert claimed.id not in [mail.row.id for mail in world.wait(seconds=80)]
    assert [mail.row.id for mail in world.wait(seconds=20)] == [claimed.id]


def test_a_bot_moves(world):
    match = world.start("ghoul", ["Ada"], bots=1, seed="pumpkin 1")
    rule_but_send_nothing(world, match)
    world.now -= HOUR
    world.tick(3)
    assert len(world.moves(match)) == 2


def test_a_pause_ends(world):
    match = world.ghoul()
    world.relay_fault = lambda _: RelayDown("no login")
    world.move(match)
    world.relay_fault = lambda _: None
    world.now -= HOUR
    world.tick(5)
    assert world.inbox("Bo", "turn")


@pytest.mark.slow
def test_an_hourly_cap_holds_for_an_hour(store):
    world = World(store, mails_per_hour=2)
    world.move(world.ghoul())
    world.now -= HOUR
    world.sweep()
    assert not world.wait(minutes=58)
    assert world.wait(minutes=4)


@pytest.mark.parametrize("step", [HOUR, -HOUR])
def test_nobody_loses_time(world, step):
    match = world.ghoul(turn_limit="10m")
    told = world.deadline(match, "Ada")
    world.now += step
    world.sweep()
    deadline = world.deadline(match, "Ada")
    assert deadline >= max(told, world.now + timedelta(minutes=10))
    world.wait(seconds=(deadline - world.now).total_seconds() - 1)
    assert not world.moves(match)
    world.wait(seconds=2)
    assert world.moves(match)


def test_a_revocation_covers_the_mail_before_it_and_none_after(world):
    world.ghoul()
    old = world.last("Ada", "turn")
    world.wait(minutes=30)
    (question,) = world.reply(old, "new links")
    world.reply(question, "yes")
    world.now -= HOUR
    world.tick(1)
    later = world.deliver(world.write("Ada", "status"))[0]
    assert world.player("Ada").has_revoked(old.row.created_at)
    assert not world.player("Ada").has_revoked(later.row.created_at)


def test_a_heartbeat_from_the_future_is_not_a_sign_of_life(world):
    world.now -= HOUR
    (finding,) = check_work(world.site)
    assert finding.verdict == "FAIL"
    assert "yet to come" in finding.text
    assert not is_running(world.site)

    world.sweep()
    assert {finding.verdict for finding in check_work(world.site)} == {"ok"}


def test_a_part_that_died_at_the_step_holds_the_clocks(world):
    downtime.send_heartbeat(world.site, downtime.LISTEN)
    world.now -= HOUR
    match = world.ghoul(turn_limit="10s")
    world.tick(20)
    assert list(find_stuck(world.site).silent) == [downtime.LISTEN]
    assert not world.moves(match)
