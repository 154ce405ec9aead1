"""The world begins on Monday 1 March 2027 at noon, UTC, and the limit is three days."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from service.jobs.sweep import resume
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.runtime import downtime
from service.runtime.site import Job
from service.store import Status
from tests.support.world import MONDAY_NOON, World, who_got_what

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def made_by(world, match):
    return [entry.made_by for entry in world.moves(match)]


def test_reminders_come_at_half_time_and_shortly_before_the_deadline(world):
    match = world.ghoul()
    assert world.last("Ada").shown.view.me.deadline == MONDAY_NOON + 3 * DAY
    sent = world.wait(days=3, seconds=-1)
    assert who_got_what(sent) == ["ada reminder"] * 2
    assert [mail.at - MONDAY_NOON for mail in sent] == [36 * HOUR, 66 * HOUR]
    world.reply(sent[0], world.legal_move(match, "Ada"))
    assert not world.wait(days=1)
    assert made_by(world, match) == [None]


def test_with_no_limit_reminders_thin_out_and_stop(world):
    match = world.ghoul(turn_limit="none")
    assert world.deadline(match, "Ada") is None
    world.wait(days=365)
    times = [MONDAY_NOON, *(mail.at for mail in world.inbox("Ada", "reminder"))]
    assert [(later - earlier).days for earlier, later in pairwise(times)] == [2, 3, 7, 14]
    assert world.match(match).status == Status.SHELVED
    assert not world.moves(match)


def test_a_limit_of_a_few_seconds_works(world):
    match = world.ghoul(turn_limit="4s")
    world.tick(3)
    assert not world.moves(match)
    world.tick(1)
    assert made_by(world, match) == ["stand-in"]


@pytest.mark.slow
def test_a_clock_starts_when_the_turn_mail_reaches_the_relay(world):
    world.relay_fault = lambda _: TryLater("451")
    match = world.ghoul(turn_limit="1h")
    world.wait(hours=3)
    assert not world.moves(match)
    world.relay_fault = lambda _: None
    world.wait(minutes=10)
    assert world.seat(match, "Ada").clock_from == world.last("Ada", "turn").at


def test_a_clock_starts_when_the_turn_mail_has_failed_for_good(world):
    world.relay_fault = lambda _: Undeliverable("554")
    assert world.seat(world.ghoul(), "Ada").clock_from == world.now


def test_a_clock_starts_at_once_when_no_mail_is_owed(world):
    match = world.ghoul()
    world.reply(world.last("Bo"), "stop")
    world.move(match)
    assert world.seat(match, "Bo").clock_from == world.now


def test_time_in_which_the_service_was_down_is_given_back(world):
    match = world.ghoul()
    world.wait(days=1)
    world.now += 30 * DAY
    assert not world.sweep()
    # The extra hour is for mail that other servers have yet to try again.
    assert world.deadline(match, "Ada") == world.now + 2 * DAY + HOUR
    assert who_got_what(world.wait(days=2)) == ["ada reminder"] * 2
    world.wait(hours=1)
    assert made_by(world, match) == ["stand-in"]


def test_a_worker_that_wakes_before_the_sweep_takes_nobodys_turn(world):
    match = world.ghoul()
    world.now += 30 * DAY
    world(Job.ALARM)
    world.run()
    world.sweep()
    world.wait(days=2)
    assert not world.moves(match)


def test_even_a_short_restart_is_given_back(world):
    match = world.ghoul(turn_limit="10s")
    world.now += timedelta(seconds=12)
    resume(world.site)
    world.tick(9)
    assert not world.moves(match)


@pytest.mark.usefixtures("no_errors_logged")
def test_nobody_runs_out_of_time_while_the_mailbox_is_down(store):
    world = World(store, has_mailbox=True)
    downtime.send_heartbeat(world.site, downtime.MAILBOX)
    match = world.ghoul(turn_limit="30s")
    world.tick(60)
    assert not world.moves(match)
    world.tick(20, each=lambda: downtime.send_heartbeat(world.site, downtime.MAILBOX))
    assert not world.moves(match)
    world.tick(15, each=lambda: downtime.send_heartbeat(world.site, downtime.MAILBOX))
    assert made_by(world, match) == ["stand-in"]


def test_nobody_runs_out_of_time_while_the_relay_cannot_tell_them_of_a_refusal(world):
    match = world.ghoul(turn_limit="20s")
    world.relay_fault = lambda _: RelayDown("421")
    world.reply(world.last("Ada"), "play RE M50")
    world.tick(40)
    assert world.deadline(match, "Ada") >= world.now + timedelta(seconds=16)
    world.relay_fault = lambda _: None
    world.tick(45)
    assert world.inbox("Ada", "refusal")
    assert made_by(world, match)[0] == "stand-in"


def test_a_move_that_arrived_in_time_beats_the_deadline(world):
    match = world.ghoul()
    world.wait(days=3, seconds=-1)
    world.receive(world.draft(world.last("Ada"), world.legal_move(match, "Ada")))
    world.wakes.clear()
    world.wait(minutes=1)
    assert made_by(world, match) == [None]


def test_a_move_and_its_deadline_at_the_same_instant_give_one_move(world):
    match = world.ghoul()
    for turn in range(1, 5):
        (name,) = world.awaited(match)
        raw = world.draft(world.last(name, "turn"), world.legal_move(match, name))
        world.skip_to(world.deadline(match, name))
        world.at_once(world.jobs[Job.ALARM], lambda raw=raw: (world.receive(raw), world.work()))
        world.wait(seconds=5)
        assert len(world.moves(match)) == turn


def test_a_sweep_run_twice_or_by_two_workers_sends_one_reminder(world):
    world.ghoul()
    world.skip_to(MONDAY_NOON + 36 * HOUR)
    sent = world.at_once(*[lambda: (world.jobs[Job.SWEEP](), world.work())] * 3)
    assert who_got_what(sent + world.sweep()) == ["ada reminder"]


@pytest.mark.parametrize(("limit", "sent"), [("3d", ["bo turn"]), ("none", ["ada reminder"])])
def test_a_clock_that_jumps_a_month_sends_no_flood(world, limit, sent):
    world.ghoul(turn_limit=limit)
    world.skip_to(world.now + 30 * DAY)
    assert who_got_what(world.sweep() + world.wait(hours=1)) == sent


def test_no_reminder_is_sent_and_no_deadline_falls_while_the_player_sleeps(world):
    match = world.ghoul(turn_limit="28h")  # would end at 01:00 in Tokyo
    world.reply(world.last("Ada"), "set time zone Tokyo\nset sleep 23-7")
    assert world.deadline(match, "Ada") == datetime(2027, 3, 3, 0, tzinfo=UTC)  # 09:00
    reminders = world.wait(hours=35)
    assert [(mail.at.hour + 9) % 24 for mail in reminders] == [11, 7]
    world.wait(hours=1)
    assert made_by(world, match) == ["stand-in"]


@pytest.mark.parametrize(
    ("night", "deadline"),
    [
        (datetime(2027, 3, 28, 1, 30, tzinfo=UTC), datetime(2027, 3, 28, 8, tzinfo=UTC)),
        (datetime(2027, 10, 31, 1, 30, tzinfo=UTC), datetime(2027, 10, 31, 9, tzinfo=UTC)),
    ],
)
def test_sleep_follows_daylight_saving(sqlite_world, night, deadline):
    world = sqlite_world
    world.skip_to(night - 3 * DAY)
    match = world.ghoul()
    world.reply(world.last("Ada"), "set time zone Europe/London\nset sleep 23-7")
    assert world.deadline(match, "Ada") == deadline  # 09:00 on the wall, both times


def test_a_nudge_waits_for_the_morning_but_a_turn_does_not(world):
    match = world.ghoul()
    world.reply(world.last("Ada"), "set time zone UTC\nset sleep 11-18")
    assert who_got_what(world.reply(world.last("Bo"), "nudge")) == ["bo notice"]
    other = world.ghoul()
    assert world.last("Ada")["X-Ghostpost-Match"] == other
    (nudge,) = world.wait(hours=12)
    assert (nudge["X-Ghostpost-Match"], nudge.at.hour) == (match, 18)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("set time zone Atlantis", "unknown-zone"),
        ("set sleep always", "bad-sleep"),
        ("set digest maybe", "bad-switch"),
        ("away until 3/4", "ambiguous-date"),
        ("away until 2027-02-01", "date-past"),
        ("away until whenever", "bad-date"),
        ("away 31 days", "away-too-long"),
        ("give 2x", "bad-duration"),
        ("give 31d", "gift-too-long"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(sqlite_world, text, rule):
    world = sqlite_world
    match = world.ghoul()
    world.reply(world.last("Bo"), "help")
    before = world.view(match), world.player("Bo").model_dump(exclude={"last_reply"})
    (refusal,) = world.reply(world.last("Bo"), text)
    assert refusal.rule == rule
    assert (world.view(match), world.player("Bo").model_dump(exclude={"last_reply"})) == before
