"""Time in reserve, which runs once a turn's own time is spent."""

from datetime import timedelta

import pytest

from engine import Refusal
from tests.support.pages import Visitor

DAY = timedelta(days=1)


@pytest.fixture
def world(sqlite_world):
    return sqlite_world


@pytest.fixture
def match(world):
    return world.ghoul(turn_limit="1d", reserve="5d")


def left(world, match, name="Ada"):
    return world.view(match, name).me.reserve


def test_it_runs_only_past_the_limit_and_lasts_for_the_match(world, match):
    assert world.last("Ada").says("You have 6 days left")
    assert world.last("Ada").says("your reserve (5 days left)")
    world.wait(hours=23)
    assert left(world, match) == 5 * DAY
    world.wait(hours=49)
    assert "3 days left" in Visitor(world).seat(match, "Ada").text("#ask")
    world.move(match)
    world.move(match)
    assert (left(world, match), left(world, match, "Bo")) == (3 * DAY, 5 * DAY)
    assert world.deadline(match, "Ada") == world.now + 4 * DAY


def test_the_last_reminder_comes_before_the_real_deadline(world, match):
    start = world.now
    reminders = [mail.at - start for mail in world.wait(days=6, minutes=-1)]
    assert reminders == [timedelta(hours=hours) for hours in (12, 21, 6 * 24 - 3)]
    assert not world.moves(match)
    world.wait(minutes=2)
    assert [move.made_by for move in world.moves(match)] == ["stand-in"]
    world.move(match)
    assert world.last("Ada").says("Your reserve is spent")
    assert world.deadline(match, "Ada") == world.now + DAY


def test_an_absence_stops_it(world, match):
    world.wait(days=2)
    world.command(match, "Ada", "away", "10 days")
    world.wait(days=4)
    assert left(world, match) == 4 * DAY
    world.move(match)
    assert left(world, match) == 4 * DAY


def test_an_outage_costs_none(world, match):
    world.wait(days=2)
    world.now += 2 * DAY
    world.tick(3)
    assert left(world, match) >= 4 * DAY


def test_it_neither_begins_nor_ends_in_the_night(world):
    match = world.ghoul(turn_limit="12h", reserve="16h")
    world.command(match, "Ada", "set", "zone UTC")
    world.command(match, "Ada", "set", "sleep 23:00-07:00")
    world.wait(hours=21)
    assert left(world, match) == timedelta(hours=16)
    assert world.deadline(match, "Ada") == world.now + DAY


@pytest.mark.parametrize(
    ("terms", "rule"),
    [
        ({"reserve": "5d", "turn_limit": "none"}, "reserve-needs-limit"),
        ({"reserve": "lots"}, "bad-reserve"),
        ({"reserve": "900d"}, "bad-reserve"),
    ],
)
def test_a_reserve_that_cannot_run_is_refused(world, terms, rule):
    with pytest.raises(Refusal) as refused:
        world.ghoul(**terms)
    assert refused.value.rule == rule
