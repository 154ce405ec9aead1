"""A player with more matches than a list shows."""

from itertools import product

import pytest
from sqlmodel import update

from service.matches.create import Creator
from service.store import MISSES_BEFORE_STAND_IN, MatchRow, Seat, Standing, Status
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
def test_the_count_of_waiting_matches_agrees_with_the_list_whatever_the_seat(world):
    world.ghoul()
    ada, seen = world.player("Ada"), set()
    standings, most = (Standing.INVITED, Standing.JOINED), MISSES_BEFORE_STAND_IN
    states = product(Status, standings, (None, "turn"), (False, True), (0, most - 1, most))
    with world.site.store.write() as session:
        for status, standing, awaited, resigned, misses in states:
            seat = {
                "standing": standing,
                "awaited": awaited,
                "resigned": resigned,
                "misses": misses,
            }
            session.exec(update(Seat).values(seat))
            session.exec(update(MatchRow).values(status=status))
            marked = [each.waits_for_me for each in my_matches(world.site, session, ada)]
            counted = count_matches(session, ada)
            assert counted == MatchCount(len(marked), sum(marked)), (status, seat)
            seen.add(counted)
    assert len(seen) == 3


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
