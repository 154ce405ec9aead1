"""A seat changes hands in mid-match."""

from functools import partial

import pytest

import engine
from service.admin.erase_player import erase_player
from service.admin.export_player import export_player
from service.mail.incoming.intake import read_mail
from tests.support.pages import Visitor
from tests.support.world import who_got_what


@pytest.fixture
def match(world):
    match = world.ghoul()
    world.command(match, "Ada", "note", "My secret plan")
    world.move(match)
    world.move(match)
    return match


def hand_over(world, to="Eve <eve@example.org>"):
    world.reply(world.last("Ada", "turn"), f"hand over to {to}")
    return world.reply(world.last("Eve"), "yes")


@pytest.mark.slow
def test_the_newcomer_plays_on_and_the_old_ways_in_end(world, match):
    old_turn, old_link = world.last("Ada", "turn"), world.token(match, "Ada")
    assert who_got_what(hand_over(world)) == ["ada notice", "bo notice", "eve notice", "eve turn"]
    assert world.token(match, "Eve") not in world.last("Ada").text
    assert Visitor(world).get(f"/s/{old_link}").status == 404
    (refusal,) = world.reply(old_turn, world.legal_move(match, "Eve"))
    assert (refusal.to, refusal.rule) == ("ada@example.org", "seat-handed-over")
    assert "secret plan" not in Visitor(world).seat(match, "Eve").html + world.last("Eve").text
    world.move(match, "Eve")
    world.command(match, "Bo", "resign")
    record = world.record(match)
    assert (record["players"], engine.verify(record).winners) == (["Eve", "Bo"], [0])
    assert [move.get("by") for move in record["moves"]] == ["Ada", None, None]


def test_nobody_gets_two_seats_and_one_offer_ends_the_others(world, match):
    turn = world.last("Ada", "turn")
    assert world.reply(turn, "hand over to bo@example.org")[0].rule == "has-seat-here"
    world.reply(turn, "hand over to flo@example.org")
    assert [seat.name for seat in world.seats(match)] == ["Ada", "Bo"]
    hand_over(world)
    assert world.reply(world.last("Flo"), "yes")[0].rule == "offer-gone"


@pytest.mark.slow
def test_each_holder_exports_and_erases_only_their_own(world, match):
    read = partial(read_mail, world.site)
    hand_over(world)
    world.command(match, "Eve", "say", "Hello from the new one")
    theirs = {
        name: str(export_player(world.site, f"{name}@example.org", read)) for name in ("ada", "eve")
    }
    assert ["secret plan" in each for each in theirs.values()] == [True, False]
    assert ["the new one" in each for each in theirs.values()] == [False, True]
    erase_player(world.site, "ada@example.org", read)
    world.run()
    page = Visitor(world).seat(match, "Bo").text()
    assert ("Ada" in page, "the new one" in page) == (False, True)


def test_titles_tell_two_matches_with_one_friend_apart(sqlite_world):
    world = sqlite_world
    for subject in ("new ghoul", "new ghoul", "New ghoul title=“Friday night” limit=2d"):
        world.reply(world.deliver(world.write("Ada", subject, Cc="bo@example.org"))[0], "join")
    subjects = [mail["Subject"] for mail in world.inbox("Bo")]
    assert (len(set(subjects)), "Friday night" in subjects[-1]) == (3, True)
    listed = [
        line
        for line in world.deliver(world.write("Ada", "status"))[0].text.splitlines()
        if "with Bo" in line
    ]
    assert len(set(listed)) == 3


def test_a_result_gives_my_tally_against_each_opponent(sqlite_world):
    for loser in ("Bo", "Ada", "Bo"):
        sqlite_world.command(sqlite_world.ghoul(), loser, "resign")
    assert sqlite_world.last("Ada").says("Against Bo in all: won 2, lost 1, neither 0.")


def test_a_seat_is_not_offered_to_someone_who_once_held_another(world, match):
    hand_over(world)
    assert world.reply(world.last("Bo"), "hand over to ada@example.org")[0].rule == "has-seat-here"
