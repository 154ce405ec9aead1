"""What push and hooks tell of a take-back, and of a reserve."""

from datetime import timedelta

import pytest

from tests.service.channels.test_push import with_a_guest
from tests.support.clubs import TheClub
from tests.support.stand_in import set_hook, subscribe
from tests.support.world import sqlite_only, who_got_what


def move_live(world, visitor, match, name):
    fields = {"prompt": world.seat(match, name).awaited, "move": world.legal_move(match, name)}
    path = f"/s/{world.token(match, name)}"
    visitor.client.post(path, data=fields, headers={"Sec-Fetch-Dest": "empty"})


@sqlite_only
@pytest.mark.parametrize("push", ["on", "only"])
def test_whoever_asked_gets_a_new_turn_every_way_and_a_fresh_clock(world, visitor, stand_in, push):
    match = world.ghoul()
    set_hook(world, "Ada", hook := stand_in.hook())
    subscribe(visitor.seat(match, "Ada"), phone := stand_in.phone()).command("push", text=push)
    world.wait(hours=30)
    world.move(match)
    world.reply(world.last("Ada"), "undo")
    world.wait(hours=5)
    assert "ada turn" in who_got_what(world.reply(world.last("Bo"), "yes"))
    assert (phone.titles, len(hook.lines)) == (["Your turn"], 1)
    assert hook.lines[0].endswith("It is Ada’s turn · 3 days left")
    assert world.deadline(match, "Ada") == world.now + timedelta(days=3)


@pytest.mark.slow
def test_a_guest_with_only_push_is_asked_and_hears_the_answer(world, visitor, stand_in):
    match = with_a_guest(world)
    subscribe(visitor.seat(match, "Bo"), phone := stand_in.phone())
    world.move(match)
    world.reply(world.last("Ada"), "undo")
    assert "Ada asks to take back their last move, and has seen new" in phone.shown[-1]["body"]
    visitor.get(phone.shown[-1]["url"]).command("allow-undo")
    world.move(match)
    move_live(world, visitor, match, "Bo")
    visitor.seat(match, "Bo").command("undo")
    world.reply(world.last("Ada"), "no")
    assert "Ada says no" in phone.shown[-1]["body"]


@pytest.mark.slow
@sqlite_only
def test_a_request_goes_to_the_player_s_hook_and_not_the_club_s(world, stand_in):
    club, clubs, own = TheClub(world, 2), stand_in.hook(), stand_in.hook()
    world.reply(club.says("Olga", f"set club notify {clubs.url}")[0], "yes")
    club.begin()
    (match,) = club.playing
    (mover,) = world.awaited(match)
    world.move(match)
    set_hook(world, world.awaited(match)[0], own)
    world.command(match, mover, "undo")
    assert f"{mover} asks to take back" in own.lines[0]
    assert "take back" not in str(clubs.lines)


@sqlite_only
@pytest.mark.parametrize(("answer", "told"), [("yes", []), ("no", ["Your turn"])])
def test_a_post_that_is_overtaken_is_dropped(world, visitor, stand_in, answer, told):
    match = world.ghoul()
    subscribe(visitor.seat(match, "Bo"), phone := stand_in.phone())
    phone.answer = 503
    world.move(match)
    world.reply(world.last("Ada"), "undo")
    world.reply(world.last("Bo"), answer)
    phone.answer, phone.received = 201, []
    world.wait(hours=1)
    assert phone.titles == told


@sqlite_only
def test_so_is_a_turn_that_is_held_in_quick_play(world, visitor, stand_in):
    match = world.ghoul()
    subscribe(visitor.seat(match, "Ada"), phone := stand_in.phone())
    for name in ("Ada", "Bo"):
        move_live(world, visitor, match, name)
    visitor.seat(match, "Bo").command("undo")
    visitor.seat(match, "Ada").command("allow-undo")
    assert world.last("Bo").kind == "turn"
    assert world.seat(match, "Bo").clock_from == world.now
    assert world.wait(hours=1) == []
    assert phone.titles == ["A request for a take-back"]


@sqlite_only
def test_a_post_says_how_much_of_the_time_is_reserve(world, stand_in):
    match = world.ghoul(reserve="5d")
    set_hook(world, "Bo", hook := stand_in.hook())
    world.move(match)
    world.wait(days=7, hours=23)
    assert hook.lines[0].endswith("8 days left, counting the reserve (5 days left)")
    assert hook.lines[-1].endswith("6 hours left, counting the reserve (6 hours left)")
