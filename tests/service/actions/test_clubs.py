"""A club, by mail alone."""

import re
from datetime import timedelta

import pytest

from service.clubs import members
from service.commands import read_command
from service.messages.clubs import ClubNotice
from service.render.wording import Wording
from service.store import Status
from tests.support.clubs import TheClub
from tests.support.world import who_got_what


@pytest.fixture
def club(sqlite_world):
    return TheClub(sqlite_world)


def rule_of(mails):
    (answer,) = mails
    return answer.rule


def test_a_club_mails_nobody_until_it_is_confirmed_and_invites_each_once(world):
    copied = "Bo <bo@example.org>, cy@example.org, bo@example.org"
    (question,) = world.deliver(world.write("Ada", "new club Friday Night", Cc=copied))
    assert (question.kind, question.to) == ("invitation", "ada@example.org")
    assert "Friday Night" in question["Subject"]
    sent = world.reply(question, "Yes please")
    assert who_got_what(sent) == ["ada notice", "bo invitation", "cy invitation"]
    assert world.reply(world.last("Bo"), "Count me in!")[0].notices == ["welcome"]
    world.reply(world.last("Cy"), "No thanks")
    again = world.reply(world.last("Ada"), "invite cy@example.org, di@example.org")
    assert who_got_what(again) == ["ada notice", "di invitation"]
    (status,) = world.reply(world.last("Ada"), "status")
    assert all(map(status.says, ["Ada – organiser", "Cy – declined", "Di – invited"]))
    assert "@example.org" not in world.reply(world.last("Bo"), "status")[0].text


@pytest.mark.slow
def test_a_season_is_forecast_then_played_and_ends_with_the_final_table(world):
    club = TheClub(world)
    (question,) = club.says("Olga", "new season ghoul at-once=1")
    assert question.ruling.find("season-planned")["matches"] == 6
    assert not club.playing
    world.reply(question, "yes")
    assert "Owls, round 1" in world.last("Ada")["Subject"]
    while club.playing:
        assert len({name for match in club.playing for name in club.names(match)}) == 2 * len(
            club.playing
        )
        match = club.playing[0]
        club.lose(match, max(club.names(match)))
    assert (club.status, club.points) == ("finished", {"Ada": 3, "Bo": 2, "Cy": 1, "Di": 0})
    assert world.inbox("Di", "result")[0].says("(1)")
    finals = [mail for mail in world.mails if mail.kind == "result" and mail["X-Ghostpost-Club"]]
    assert len(finals) == 5
    assert finals[0].says("3 (1) Ada")
    assert finals[0].says("First place: Ada.")


@pytest.mark.slow
def test_a_slow_table_holds_up_only_its_own_players(sqlite_world):
    club = TheClub(sqlite_world, 6)
    club.begin("ghoul at-once=1")
    slow = club.playing[0]
    while others := [match for match in club.playing if match != slow]:
        club.lose(others[0], club.names(others[0])[0])
    assert len(club.matches(Status.FINISHED)) == 6


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("new season candy table=5", "too-few-members"),
        ("new season ghoul table=5", "bad-number"),
        ("new season ghoul rounds=0", "bad-number"),
        ("new season ghoul rounds=500", "bad-number"),
        ("new season ghoul limit=soon", "bad-limit"),
        ("new season ghoul colour=red", "unknown-option"),
        ("replace Zed with eve@example.org", "unknown-member"),
        ("replace Bo with eve@example.org", "nothing-to-take-over"),
        ("invite Zed", "bad-roster"),
        ("pause 90 days", "pause-too-long"),
        ("resume", "not-paused"),
        ("leave", "last-organiser"),
    ],
)
def test_bad_input_gets_a_sentence_and_changes_nothing(club, text, rule):
    assert rule_of(club.says("Olga", text)) == rule
    assert club.view()[1] is None


def test_an_organisers_command_from_a_member_or_a_forger_does_nothing(club):
    world, before = club.world, len(club.world.inbox("Cy"))
    for text in ("new season ghoul", "announce: Pay me", "pause 3 days", "remove member Cy"):
        assert rule_of(club.says("Bo", text)) == "organiser-only"
        assert rule_of(world.deliver(world.write("Olga", text))) == "no-club"
    (question,) = club.says("Olga", "announce: Pay me", sender="bo@example.org")
    assert question.to == "olga@example.org"
    assert (len(world.inbox("Cy")), club.view()[1]) == (before, None)


def test_announcements_reach_every_member_three_times_a_day(club):
    for number in range(3):
        sent = club.says("Olga", f"announce: Supper at {number}")
        assert sum(mail.says(f"Supper at {number}") for mail in sent) == 4
    assert rule_of(club.says("Olga", "announce: More")) == "too-many-today"


@pytest.mark.slow
def test_a_bulletin_comes_a_week_after_a_result_and_none_if_nothing_happened(club):
    club.begin("ghoul limit=none")
    assert not [mail for mail in club.world.wait(days=8) if mail.kind == "digest"]
    for match in club.playing[:2]:
        club.lose(match, club.names(match)[0])
    assert len([mail for mail in club.world.wait(days=15) if mail.kind == "digest"]) == 5


@pytest.mark.slow
def test_a_pause_stops_every_clock_and_new_rounds_until_it_is_over(club):
    world = club.world
    club.begin("ghoul at-once=1")
    first, second = club.playing
    name = world.awaited(first)[0]
    due = world.deadline(first, name)
    club.says("Olga", "pause for 10 days")
    club.lose(second, club.names(second)[0])
    assert not [mail for mail in world.wait(days=4) if mail.kind in ("reminder", "turn")]
    club.says("Olga", "resume")
    assert world.deadline(first, name) == due + timedelta(days=4)
    club.says("Olga", "pause for 2 days")
    club.lose(first, name)
    assert not club.playing
    world.wait(days=2, minutes=1)
    assert len(club.playing) == 2


@pytest.mark.slow
def test_the_organiser_sees_who_holds_things_up_and_can_nudge_or_give_time(club):
    world = club.world
    club.begin("ghoul rounds=1")
    match = club.playing[0]
    name = world.awaited(match)[0]
    due = world.deadline(match, name)
    (status,) = club.says("Olga", "status")
    assert status.says(f"Waiting for {name} since")
    assert "/s/" not in status.text
    assert not club.says("Bo", "status")[0].says("Waiting for")
    assert who_got_what(club.says("Olga", f"nudge {name}")) == [
        f"{name.lower()} reminder",
        "olga notice",
    ]
    assert rule_of(club.says("Olga", f"nudge {name}")) == "nudged-today"
    club.says("Olga", f"give 2d to {name}")
    assert world.deadline(match, name) == due + timedelta(days=2)


@pytest.mark.slow
def test_one_who_leaves_is_stood_in_for_and_their_later_matches_are_not_played(club):
    club.begin("ghoul at-once=1")
    theirs = next(match for match in club.playing if "Bo" in club.names(match))
    assert "olga notice" in who_got_what(club.says("Bo", "leave"))
    assert club.world.seat(theirs, "Bo").plays_itself
    while club.playing:
        club.lose(club.playing[0], next(n for n in club.names(club.playing[0]) if n != "Bo"))
    assert (club.status, len(club.matches())) == ("finished", 4)


@pytest.mark.slow
def test_a_replacement_takes_over_every_match_once_they_accept(club):
    world = club.world
    club.begin()
    club.lose(next(match for match in club.playing if "Bo" in club.names(match)), "Bo")
    club.says("Bo", "leave")
    assert rule_of(club.says("Olga", "replace Bo with ada@example.org")) == "plays-already"
    club.says("Olga", "replace Bo with Eve <eve@example.org>")
    assert not any("Eve" in club.names(match) for match in club.playing)
    world.reply(world.last("Eve", "invitation"), "join")
    assert not any("Bo" in club.names(match) for match in club.playing)
    while club.playing:
        club.lose(club.playing[0], min(club.names(club.playing[0])))
    assert len(club.matches(Status.FINISHED)) == 6
    assert (club.points["Bo"], club.points["Eve"]) == (0, 2)


@pytest.mark.slow
def test_a_match_that_is_shelved_or_cancelled_frees_its_players_and_counts_for_nothing(
    sqlite_world,
):
    club = TheClub(sqlite_world, 2)
    club.begin("ghoul rounds=2 at-once=1 limit=none")
    sqlite_world.wait(days=61)
    (shelved,) = club.matches(Status.SHELVED)
    sqlite_world.command(shelved, "Ada", "back")
    club.lose(shelved, "Ada")
    club.lose(club.playing[0], "Bo")
    assert (club.status, club.points) == ("finished", {"Ada": 1, "Bo": 0})


@pytest.mark.slow
def test_a_season_can_be_called_off_and_another_begun(club):
    club.begin()
    assert rule_of(club.says("Olga", "new season candy")) == "season-under-way"
    club.world.reply(club.says("Olga", "cancel season")[0], "yes")
    club.lose(club.playing[0], club.names(club.playing[0])[0])
    assert (club.status, set(club.points.values()), len(club.matches())) == ("cancelled", {0}, 4)
    club.says("Di", "sit out")
    club.begin("candy table=3")
    assert sorted(club.names(club.playing[-1])) == ["Ada", "Bo", "Cy"]


def test_the_first_to_answer_a_challenge_sit_down(club):
    world = club.world
    club.says("Ada", "challenge candy table=3")
    assert club.says("Bo", "No thanks")[0].notices == ["left-as-it-is"]
    for name in ("Di", "Cy"):
        world.reply(world.last(name, "invitation"), "I'm in")
    assert rule_of(world.reply(world.last("Bo", "invitation"), "join")) == "challenge-gone"
    (match,) = club.playing
    assert club.names(match) == ["Ada", "Di", "Cy"]
    assert world.reply(world.last("Di", "turn"), "standings")[0].says("no season yet")


def test_a_removed_member_cannot_come_back_by_themselves(club):
    club.says("Olga", "promote Ada")
    club.says("Ada", "remove member Bo")
    assert rule_of(club.says("Bo", "join")) == "not-a-member"


def test_a_new_address_or_new_links_keep_the_membership(club):
    world, old_page = club.world, club.path("Bo")
    world.reply(club.says("Bo", "set address new@example.org")[0], "yes")
    world.reply(world.last("new"), "yes")
    assert club.says("new", "standings")[0].notices == ["standings"]
    assert club.path("Bo") != old_page


@pytest.mark.slow
@pytest.mark.parametrize("language", ["en", "ja"])
def test_every_example_in_the_organisers_help_is_a_command(club, language):
    club.says("Olga", f"set language {language}")
    text = club.says("Olga", "help")[0].text
    examples = re.findall("^- [“「](.+?)[”」] ", text, re.MULTILINE)
    assert len(examples) > 25
    assert [each for each in examples if not read_command(each, None)] == []


def match_of(club, *names):
    return next(match for match in club.playing if {*names} <= {*club.names(match)})


def test_inviting_an_address_does_not_tell_that_its_owner_is_away(club):
    world = club.world
    world.ghoul("Eve", "Flo")
    world.reply(world.last("Eve"), "away 5 days")
    club.says("Olga", "invite eve@example.org")
    assert not club.says("Olga", "status")[0].says("away until")
    club.says("Eve", "join")
    assert club.says("Olga", "status")[0].says("Eve – away until")


@pytest.mark.slow
def test_whoever_leaves_and_comes_back_has_their_seats_and_later_matches_again(club):
    club.begin("ghoul at-once=1")
    theirs = match_of(club, "Bo")
    club.says("Bo", "leave")
    assert club.mail("Bo").says("Stand-ins play your matches")
    assert club.view()[1].to_come == 4
    club.says("Bo", "join")
    assert (club.world.seat(theirs, "Bo").plays_itself, club.view()[1].to_come) == (False, 6)


@pytest.mark.slow
def test_replacing_someone_neither_throws_them_out_nor_lets_them_back_in(club):
    club.begin()
    club.says("Olga", "remove member Cy")
    for name, newcomer in (("Bo", "Eve"), ("Cy", "Flo")):
        club.says("Olga", f"replace {name} with {newcomer}@example.org")
        club.says(newcomer, "join")
    assert club.mail("Flo").says("Flo takes over the matches of Cy")
    assert club.mail("Bo").notices == ["replaced", "sits-out"]
    assert club.says("Bo", "standings")[0].notices == ["standings"]
    assert rule_of(club.says("Cy", "join")) == "not-a-member"


@pytest.mark.slow
def test_a_replacement_is_not_given_the_loss_of_a_seat_that_was_resigned(club):
    club.begin("candy table=4 rounds=2")
    lost, other = club.playing
    club.lose(lost, "Bo")
    club.says("Olga", "replace Bo with eve@example.org")
    club.says("Eve", "join")
    assert not club.world.inbox("Eve", "refusal")
    for match, name in ((lost, "Ada"), (lost, "Cy"), (other, "Ada"), (other, "Cy"), (other, "Di")):
        club.lose(match, name)
    played = {row.name: row.played for row in club.view()[1].standings}
    assert (played["Bo"], played["Eve"], club.points["Eve"]) == (1, 1, 1)


@pytest.mark.slow
def test_a_replacement_gets_no_seat_at_a_table_whose_other_hand_they_have_seen(sqlite_world):
    club = TheClub(sqlite_world, 2)
    club.begin("ghoul rounds=2 at-once=1")
    club.says("Olga", "replace Ada with eve@example.org")
    club.says("Eve", "join")
    club.says("Olga", "replace Bo with ada@example.org")
    club.lose(match_of(club, "Eve", "Bo"), "Eve")
    assert (club.points["Bo"], club.points["Ada"]) == (1, 0)
    assert match_of(club, "Eve", "Ada")


@pytest.mark.slow
def test_a_substitute_keeps_the_seat_and_plays_for_the_member_unrated(sqlite_world):
    world, club = sqlite_world, TheClub(sqlite_world, 2)
    club.begin("ghoul rounds=2 at-once=1")
    world.command(club.playing[0], "Bo", "handover", "gus@example.org")
    world.reply(world.last("Gus"), "yes")
    club.says("Olga", "replace Bo with eve@example.org")
    club.says("Eve", "join")
    club.lose(match_of(club, "Gus"), "Ada")
    assert club.points == {"Bo": 1, "Ada": 0, "Eve": 0}
    assert club.view()[0].ratings == {}


def test_a_match_that_a_stand_in_finishes_gives_points_and_no_rating(sqlite_world):
    club = TheClub(sqlite_world, 2)
    club.begin()
    club.says("Bo", "leave")
    club.lose(club.playing[0], "Ada")
    assert (club.points["Bo"], club.view()[0].ratings) == (1, {})


def test_accepting_the_invitation_again_takes_no_seat_at_an_open_table(club):
    club.says("Olga", "invite eve@example.org")
    invitation = club.mail("Eve")
    club.world.reply(invitation, "join")
    club.says("Ada", "challenge ghoul")
    club.world.reply(invitation, "Count me in")
    assert not club.playing
    club.says("Eve", "status")
    club.says("Eve", "join")
    assert match_of(club, "Ada", "Eve")


@pytest.mark.slow
def test_those_who_are_late_for_a_season_are_counted_beforehand_and_told(club):
    club.says("Olga", "invite eve@example.org, flo@example.org")
    assert club.says("Olga", "new season ghoul")[0].says("2 people have not answered")
    club.says("Olga", "pause 3 days")
    club.begin()
    assert club.mail("Bo").notices == ["season-begun", "paused"]
    assert club.says("Eve", "join")[0].notices == ["welcome", "next-season"]


def test_a_club_can_be_started_in_answer_to_a_matchs_mail(sqlite_world):
    world = sqlite_world
    world.ghoul()
    (question,) = world.reply(world.last("Ada"), "new club Owls", Cc="bo@example.org")
    assert who_got_what(world.reply(question, "yes")) == ["ada notice", "bo invitation"]


def test_a_club_always_has_an_organiser(sqlite_world):
    world = sqlite_world
    world.deliver(world.write("Ada", "new club Owls", Cc="bo@example.org"))
    for text in ("no", "join", "leave"):
        world.reply(world.last("Ada"), text)
    assert "promoted" in world.reply(world.last("Bo", "invitation"), "join")[0].notices


def test_sitting_in_cannot_overfill_a_club(club, monkeypatch):
    monkeypatch.setattr(members, "MOST_MEMBERS", 4)
    assert rule_of(club.says("Olga", "sit in")) == "club-full"


def test_a_member_who_has_chosen_a_name_goes_by_it_once_they_join(club):
    club.says("Olga", "invite eve@example.org")
    club.says("Eve", "set name Evelyn")
    assert not club.says("Olga", "status")[0].says("Evelyn")
    club.says("Eve", "join")
    assert club.says("Olga", "status")[0].says("Evelyn")


@pytest.mark.slow
def test_a_challenge_that_is_not_mailed_says_so(club):
    for name in ("Ada", "Ada", "Bo", "Bo", "Cy"):
        club.says(name, "challenge ghoul")
    (answer,) = club.says("Di", "challenge ghoul")
    assert answer.says("only on its page")


@pytest.mark.slow
def test_a_bulletin_that_one_season_asked_for_serves_the_next(club):
    club.begin("ghoul rounds=1 limit=none")
    while club.playing:
        club.lose(club.playing[0], club.names(club.playing[0])[0])
    club.begin("ghoul limit=none")
    club.lose(club.playing[0], club.names(club.playing[0])[0])
    assert len([mail for mail in club.world.wait(days=15) if mail.kind == "digest"]) == 5


def test_every_notice_of_a_club_has_a_headline(sqlite_world):
    headlines = Wording("en", None, sqlite_world.now).macros("clubs/headlines.txt")
    assert [each.kind for each in ClubNotice.__subclasses__() if not headlines.has(each.kind)] == []


@pytest.mark.parametrize("opening", ["announce ", "Announce:\n\n", "お知らせ："])
def test_an_announcement_runs_on_to_the_next_command(club, opening):
    club.says("Olga", f"{opening}Hello all,\n\nFinal on Friday.\nNote: bring snacks\npause 2 days")
    assert club.mail("Bo").says("“Hello all, Final on Friday. Note: bring snacks”")
    assert club.mail("Bo").notices == ["announcement", "paused"]


@pytest.mark.slow
def test_a_new_name_holds_in_the_standings_and_the_organisers_commands(club):
    club.begin("ghoul rounds=1")
    club.says(club.world.awaited(club.playing[0])[0], "set name Robin")
    assert "Robin" in club.points
    assert rule_of(club.says("Olga", "give 1d to Robin")) is None


@pytest.mark.slow
def test_a_replacement_can_be_named_and_everyone_nudged(club):
    club.says("Di", "sit out")
    club.begin()
    club.says("Olga", "replace Bo with Di")
    assert match_of(club, "Di", "Ada")
    assert any(mail.kind == "reminder" for mail in club.says("Olga", "nudge everyone"))


@pytest.mark.slow
def test_a_final_table_that_is_sent_late_is_that_of_its_own_season(sqlite_world):
    club = TheClub(sqlite_world, 2)
    club.begin()
    club.lose(club.playing[0], "Bo")
    final = club.mail("Ada")
    club.begin()
    assert final.shown.season.number == 1
