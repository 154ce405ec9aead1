from datetime import timedelta

import pytest

from engine.record import verify
from service.mail.outgoing.smtp_errors import TryLater
from service.runtime.site import Job
from service.store import Status
from tests.support.world import MONDAY_NOON, sqlite_only, who_got_what

DAY = timedelta(days=1)


def says(world, name, text):
    return world.reply(world.last(name), text)


def made_by(world, match):
    return [entry.made_by for entry in world.moves(match)]


def miss_three_turns(world, match):
    """Ada is silent while Bo plays on."""
    for _ in range(3):
        world.wait(days=3)
        world.move(match, "Bo")


def test_away_stops_the_clock_in_every_match_and_the_others_are_told(world):
    matches = world.ghoul("Ada", "Bo"), world.ghoul("Ada", "Cy")
    sent = says(world, "Ada", "away 10 days")
    assert who_got_what(sent) == ["ada notice", "bo notice", "cy notice"]
    assert world.last("Ada").ruling.find("away")["until"] == (world.now + 10 * DAY).isoformat()
    assert world.last("Bo").notices == ["player-away"]
    assert {world.deadline(match, "Ada") for match in matches} == {MONDAY_NOON + 13 * DAY}
    assert says(world, "Bo", "nudge")[0].rule == "awaited-are-away"
    assert not world.wait(days=10)


def test_back_starts_the_clock_where_it_stood(world):
    matches = world.ghoul("Ada", "Bo"), world.ghoul("Ada", "Cy")
    world.wait(days=1)
    says(world, "Ada", "away until 20 March")
    world.wait(days=4)
    says(world, "Ada", "back")
    assert {world.deadline(match, "Ada") for match in matches} == {world.now + 2 * DAY}


def test_a_turn_or_a_match_that_begins_during_an_absence_waits_for_its_end(world):
    match = world.ghoul()
    says(world, "Bo", "away 10 days")
    world.wait(days=1)
    world.move(match)
    later = world.ghoul("Bo", "Cy")
    assert world.deadline(match, "Bo") == world.deadline(later, "Bo") == MONDAY_NOON + 13 * DAY


def test_absence_is_capped_for_each_match(world):
    old = world.ghoul()
    says(world, "Ada", "away 25 days")
    world.wait(days=25)
    assert says(world, "Ada", "away 6 days")[0].ruling.refusal["details"]["days_left"] == 5
    new = world.ghoul("Ada", "Cy")
    says(world, "Ada", "away 20 days")
    assert world.last("Ada").ruling.find("away")["cut_short"] == 1
    assert world.deadline(old, "Ada") == world.now + 8 * DAY
    assert world.deadline(new, "Ada") == world.now + 23 * DAY


def test_going_and_coming_cannot_flood_the_others(sqlite_world):
    match = sqlite_world.ghoul()
    for _ in range(10):
        sqlite_world.command(match, "Ada", "away", "2 days")
        sqlite_world.command(match, "Ada", "back")
    assert sum("player-away" in mail.notices for mail in sqlite_world.inbox("Bo")) == 5
    assert sqlite_world.deadline(match, "Ada") == MONDAY_NOON + 3 * DAY


def test_at_the_deadline_a_stand_in_makes_that_one_move_and_the_mails_say_so(world):
    match = world.ghoul()
    world.wait(days=3)
    assert "stand-in" in world.last("Bo", "turn").events
    world.move(match)
    assert "stand-in" in world.last("Ada", "turn").events
    assert made_by(world, match) == ["stand-in", None]


@sqlite_only
def test_or_the_match_keeps_waiting(world):
    match = world.ghoul(at_deadline="wait")
    world.wait(days=40)
    assert who_got_what(world.move(match)) == ["ada receipt", "bo turn"]
    assert made_by(world, match) == [None]


def test_or_the_player_forfeits(world):
    match = world.ghoul(at_deadline="forfeit")
    assert who_got_what(world.wait(days=3)[-2:]) == ["ada result", "bo result"]
    assert world.match(match).ending == "forfeit"
    assert verify(world.record(match)).winners == [1]


@pytest.mark.slow
def test_after_three_misses_the_stand_in_plays_at_once_until_the_player_is_back(world):
    match = world.ghoul()
    miss_three_turns(world, match)
    assert world.last("Ada").notices == ["stand-in-took-over"]
    assert made_by(world, match) == ["stand-in", None] * 3 + ["stand-in"]
    says(world, "Ada", "back")
    assert who_got_what(world.move(match, "Bo")) == ["ada turn", "bo receipt"]


@pytest.mark.slow
@sqlite_only
def test_even_a_move_that_comes_too_late_takes_the_seat_back(world):
    match = world.ghoul()
    miss_three_turns(world, match)
    (answer,) = world.reply(world.last("Ada", "turn"), "discard RE")
    assert (answer.rule, "seat-back" in answer.notices) == ("stale", True)
    world.move(match, "Bo")
    assert world.awaited(match) == ["Ada"]


@pytest.mark.slow
@sqlite_only
def test_only_misses_in_a_row_count(world):
    match = world.ghoul()
    for is_there in (False, False, True, False, False):
        world.move(match, "Ada") if is_there else world.wait(days=3)
        world.move(match, "Bo")
    assert world.awaited(match) == ["Ada"]


@pytest.mark.slow
def test_a_match_with_no_human_left_is_shelved_and_any_player_can_wake_it(world):
    match = world.ghoul()
    world.wait(days=30)
    assert world.match(match).status == Status.SHELVED
    assert world.last("Ada").notices == world.last("Bo").notices == ["shelved"]
    assert not world.wait(days=365)
    says(world, "Ada", "back")
    assert world.match(match).status == Status.PLAYING
    assert world.awaited(match) == ["Ada"]
    assert world.deadline(match, "Ada") == world.now + 3 * DAY


def test_back_and_a_move_in_one_mail_leave_no_clock_running_for_the_mover(world):
    match = world.ghoul(turn_limit="none")
    world.wait(days=61)
    sent = says(world, "Ada", f"back\n{world.legal_move(match, 'Ada')}")
    assert who_got_what(sent) == ["ada receipt", "bo turn"]
    assert world.seat(match, "Ada").due_at is None


def test_a_match_that_is_woken_honours_an_absence(world):
    match = world.ghoul(at_deadline="wait")
    world.wait(days=70)
    says(world, "Ada", "away 10 days")
    says(world, "Bo", "back")
    assert world.deadline(match, "Ada") == world.now + 13 * DAY


def test_resigning_by_mail_asks_first(world):
    match = world.ghoul()
    assert says(world, "Ada", "yes")[0].rule == "nothing-to-confirm"
    (question,) = says(world, "Ada", "resign")
    assert world.match(match).status == Status.PLAYING
    assert who_got_what(world.reply(question, "yes")) == ["ada result", "bo result"]
    assert verify(world.record(match)).winners == [1]
    assert world.reply(question, "yes")[0].rule == "already-confirmed"


@sqlite_only
def test_a_question_goes_stale(world):
    world.ghoul(turn_limit="none")
    (question,) = says(world, "Ada", "resign")
    world.wait(days=8)
    assert world.reply(question, "yes")[0].rule == "question-expired"


def test_with_others_still_playing_a_stand_in_takes_the_seat_and_cannot_win(world):
    match = world.ghoul("Ada", "Bo", "Cy")
    world.command(match, "Ada", "resign")
    assert made_by(world, match) == ["stand-in"]
    assert says(world, "Ada", "discard RE")[0].rule == "has-resigned"
    world.command(match, "Bo", "end")
    world.command(match, "Cy", "end")
    end = verify(world.record(match))
    assert end.scores[0] > max(end.scores[1:])
    assert 0 not in end.winners


def test_a_turn_mail_that_goes_out_late_does_not_put_a_stand_in_on_the_clock(world):
    world.relay_fault = lambda _: TryLater("451")
    match = world.ghoul("Ada", "Bo", "Cy")
    ring, world.jobs[Job.ALARM] = world.jobs[Job.ALARM], lambda *_: None
    world.command(match, "Ada", "resign")
    world.relay_fault = lambda _: None
    world.wait(seconds=5)
    world.jobs[Job.ALARM] = ring
    world.sweep()
    assert made_by(world, match) == ["stand-in"]


def test_a_match_ends_by_agreement_and_a_move_turns_the_offer_down(world):
    match = world.ghoul()
    assert who_got_what(says(world, "Bo", "end")) == ["ada notice", "bo notice"]
    assert who_got_what(says(world, "Bo", "end")) == ["bo notice"]
    world.move(match)
    says(world, "Ada", "end")
    assert world.match(match).status == Status.PLAYING
    assert who_got_what(says(world, "Bo", "end")) == ["ada result", "bo result"]
    assert world.match(match).ending == "agreed"
    assert verify(world.record(match)).over


def test_a_nudge_reminds_whoever_is_awaited_once_a_day(world):
    world.ghoul()
    assert says(world, "Ada", "nudge")[0].rule == "nobody-awaited"
    assert who_got_what(says(world, "Bo", "nudge")) == ["ada reminder", "bo notice"]
    assert says(world, "Bo", "nudge")[0].rule == "nudged-today"
    world.wait(days=1)
    assert who_got_what(says(world, "Bo", "nudge")) == ["ada reminder", "bo notice"]


def test_time_can_be_given_to_others_and_earns_a_new_last_call(world):
    match = world.ghoul()
    world.wait(hours=70)
    assert says(world, "Ada", "give 2d")[0].rule == "nobody-awaited"
    says(world, "Bo", "give 2d")
    assert world.deadline(match, "Ada") == MONDAY_NOON + 5 * DAY
    assert who_got_what(world.wait(days=2)) == ["ada reminder"]
    assert world.command(world.ghoul(turn_limit="none"), "Bo", "give", "2d").refusal


def test_a_digest_takes_the_place_of_reminders(world):
    matches = world.ghoul("Ada", "Bo"), world.ghoul("Ada", "Cy")
    says(world, "Ada", "set digest on\nset time zone Tokyo")
    sent = world.wait(days=2)
    assert who_got_what(sent) == ["ada digest"] * 2
    assert {mail.at.hour for mail in sent} == {23}  # 08:00 in Tokyo
    for summary in sent[-1].shown.matches:
        address = f"play+{summary.reply_token}@{world.site.config.domain}"
        world.deliver(world.write("Ada", world.legal_move(summary.id, "Ada"), To=address))
    assert all(made_by(world, match) == [None] for match in matches)
    assert not [mail for mail in world.wait(days=2) if mail.kind == "digest"]


@pytest.mark.parametrize("game", ["ghoul", "candy"])
def test_bots_move_one_job_at_a_time_and_their_moves_are_stored_like_any_other(sqlite_world, game):
    world, counts = sqlite_world, []
    ring = world.jobs[Job.ALARM]
    world.jobs[Job.ALARM] = lambda *seat: counts.append(seat)
    match = world.start(game, (), bots=2)
    for made in range(1, 7):
        ring()
        assert made_by(world, match) == ["bot"] * made
    assert counts
