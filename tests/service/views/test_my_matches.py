"""A player with more matches than a list shows."""

from itertools import product

import pytest

from service.matches.create import Creator
from service.players.lookup import UNDER_WAY
from service.store import MISSES_BEFORE_STAND_IN, MatchRow, Standing, Status
from service.views.my_matches import MatchCount, count_matches, my_matches
from tests.support.pages import Visitor
from tests.support.world import sqlite_only


def test_the_most_pressing_are_listed_however_long_ago_they_changed(world):
    pressing = world.ghoul(turn_limit="1d")
    world.wait(minutes=1)
    invited = world.start(names=("Bo", "Ada"), creator=Creator.STARTER)
    later, endless = world.ghoul(turn_limit="3d"), world.ghoul(turn_limit="none")
    theirs = world.ghoul("Bo", "Ada")
    world.command(world.ghoul("Ada", "Bo", "Cy"), "Ada", "resign")
    in_order, ada = [pressing, later, invited, endless, theirs], world.player("Ada")

    for skip in range(6):
        with world.site.store.read() as session:
            listed = my_matches(world.site, session, ada, most=2, skip=skip)
        assert [each.id for each in listed] == in_order[skip : skip + 2]
    with world.site.store.read() as session:
        assert count_matches(session, ada) == MatchCount(under_way=5, waiting=4)
        assert count_matches(session, ada, later) == MatchCount(under_way=4, waiting=3)


@pytest.mark.slow
def test_a_match_is_put_first_and_counted_just_when_it_is_marked_as_waiting(world):
    older, ada = world.ghoul(), world.player("Ada")
    world.wait(minutes=1)
    newer = world.ghoul("Bo", "Ada")
    standings, most = (Standing.INVITED, Standing.JOINED), MISSES_BEFORE_STAND_IN
    states = product(Status, standings, (None, "turn"), (False, True), (most - 1, most))
    with world.site.store.write() as session:
        for state in states:
            match = session.get_one(MatchRow, older)
            seat = match.players[0]
            match.status, seat.standing, seat.awaited, seat.resigned, seat.misses = state
            listed = {each.id: each for each in my_matches(world.site, session, ada, [*Status])}
            waits = listed[older].waits_for_me
            assert [*listed] == ([older, newer] if waits else [newer, older]), state
            if match.status in UNDER_WAY:
                assert count_matches(session, ada).waiting == (waits and not seat.resigned), state


@pytest.mark.slow
@sqlite_only
def test_every_list_of_over_a_hundred_begins_right_and_counts_the_rest(world):
    pressing = world.ghoul("Ada", "Cy", turn_limit="2d")
    world.wait(minutes=1)
    for _ in range(102):
        world.ghoul(turn_limit="7d")
    world.ghoul("Bo", "Ada", turn_limit="7d")
    link = f"/s/{world.token(pressing, 'Ada')}"

    (status,) = world.deliver(world.write("Ada", "status"))
    assert link in status.text
    assert status.says("There are 44 more.")
    (beside,) = world.reply(world.last("Ada", "turn"), "status\nset digest on")
    assert link in beside.text
    assert beside.says("There are 91 more.")
    (digest,) = world.wait(hours=21)
    assert "103 matches wait for you" in digest["Subject"]
    assert link in digest.text
    assert digest.says("There are 43 more.")

    visitor = Visitor(world)
    first = visitor.sign_in("Ada")
    second = first.follow("[rel=next]")
    assert first.attribute(".matches a", "href") == visitor.get("/me/next").path == link
    assert "(103)" in first.text("title")
    assert "101 to 104 of 104" in second.text("#shown")
    links = {each.attributes["href"] for page in (first, second) for each in page.all(".matches a")}
    assert len(links) == 104
    for number, page in (("0", first), ("x", first), ("9" * 30, second)):
        assert visitor.get(f"/me?page={number}").text("#shown") == page.text("#shown")
