"""A turn mail waits for someone who has just moved on a live page."""

from datetime import timedelta

import pytest

from tests.support.stand_in import set_hook, subscribe
from tests.support.world import sqlite_only, who_got_what


@pytest.fixture
def match(world):
    return world.ghoul()


@pytest.fixture
def move(world, visitor):
    """Returns the mail that it sent. By default, it moves as the page's script does."""

    def move(match, name, by="empty"):
        sent_before, token = len(world.mails), world.token(match, name)
        fields = {"prompt": world.seat(match, name).awaited, "move": world.legal_move(match, name)}
        if by == "api":
            headers = {"Authorization": f"Bearer {token}", "Sec-Fetch-Dest": "empty"}
            visitor.client.post(f"/api/matches/{match}/moves", json=fields, headers=headers)
        else:
            visitor.client.post(f"/s/{token}", data=fields, headers={"Sec-Fetch-Dest": by})
        assert world.seat(match, name).awaited != fields["prompt"]
        return who_got_what(world.mails[sent_before:])

    return move


def test_the_next_turn_mail_waits_two_minutes_and_then_starts_the_clock(world, match, move):
    assert move(match, "Ada") == ["bo turn"]
    world.wait(minutes=1)
    assert move(match, "Bo") == []
    assert world.wait(seconds=119) == []
    assert who_got_what(world.wait(seconds=1)) == ["ada turn"]
    assert world.deadline(match, "Ada") == world.now + timedelta(days=3)


def test_quick_play_mails_only_the_turn_at_which_it_stops(world, match, move):
    move(match, "Ada")
    for name in ("Bo", "Ada") * 3:
        world.command(match, name, "say", "Boo!")
        assert who_got_what(world.wait(seconds=20)) + move(match, name) == []
    assert who_got_what(world.wait(hours=1)) == ["bo turn"]


@sqlite_only
def test_against_a_bot_too(world, move):
    match = world.start("ghoul", ["Ada"], bots=1)
    assert move(match, "Ada") + move(match, "Ada") == []
    assert who_got_what(world.wait(minutes=2)) == ["ada turn"]


@sqlite_only
@pytest.mark.parametrize("by", ["api", "document"])
def test_the_api_and_a_page_with_no_script_hold_nothing_back(world, match, move, by):
    move(match, "Ada")
    move(match, "Bo", by)
    move(match, "Ada", by)
    assert move(match, "Bo", by) == ["ada turn"]


@sqlite_only
def test_nor_does_a_tab_that_is_merely_open_or_talks(world, visitor, match):
    path, live = f"/s/{world.token(match, 'Bo')}", {"Sec-Fetch-Dest": "empty"}
    visitor.client.get(f"{path}/pulse", headers=live)
    visitor.client.post(path, data={"verb": "say", "text": "Boo!"}, headers=live)
    assert "bo turn" in who_got_what(world.move(match))


@sqlite_only
def test_nor_a_move_of_a_while_ago_or_in_another_match(world, match, move):
    other = world.ghoul("Cy", "Ada")
    move(match, "Ada")
    assert move(other, "Cy") == ["ada turn"]
    world.wait(minutes=6)
    assert move(match, "Bo") == ["ada turn"]


@sqlite_only
def test_other_mail_does_not_wait_behind_it(world, match, move):
    move(match, "Ada")
    move(match, "Bo")
    world.command(match, "Bo", "resign")
    assert world.last("Ada").kind == "result"
    assert world.wait(hours=1) == []


@sqlite_only
def test_push_and_hooks_wait_with_it(world, visitor, match, move, stand_in):
    set_hook(world, "Ada", hook := stand_in.hook())
    subscribe(visitor.seat(match, "Ada"), phone := stand_in.phone()).command("push", text="only")
    for name in ("Ada", "Bo") * 2:
        move(match, name)
    world.wait(seconds=119)
    assert hook.received + phone.received == []
    assert world.wait(hours=1) == []
    assert (len(hook.received), phone.titles) == (1, ["Your turn"])
