"""A turn mail that is held up while its player moves on the web."""

import pytest

from service.mail.outgoing.smtp_errors import RelayDown
from tests.support.world import sqlite_only


@pytest.fixture
def match(world):
    """Each has had a turn mail, and it is Ada's turn again. Then the relay goes down."""
    match = world.ghoul()
    world.move(match)
    world.move(match)
    world.relay_fault = lambda _: RelayDown("421")
    return match


def move_on_the_web(world, match):
    name = world.awaited(match)[0]
    prompt = world.seat(match, name).awaited
    assert world.command(match, name, "move", world.legal_move(match, name), prompt=prompt).find(
        "moved"
    )


def when_the_relay_is_back(world, name):
    world.relay_fault = lambda _: None
    return [mail for mail in world.wait(minutes=1) if mail.to.startswith(name.lower())]


def test_only_the_turn_that_is_still_open_is_mailed(world, match):
    for _ in range(5):
        move_on_the_web(world, match)
    (turn,) = when_the_relay_is_back(world, "Bo")
    assert (turn.kind, turn.row.prompt) == ("turn", world.seat(match, "Bo").awaited)
    assert len(world.inbox("Ada", "turn")) == 2


@sqlite_only
def test_a_players_first_turn_mail_goes_even_so(world):
    world.relay_fault = lambda _: RelayDown("421")
    match = world.ghoul()
    for _ in range(4):
        move_on_the_web(world, match)
    assert [mail.kind for mail in when_the_relay_is_back(world, "Bo")] == ["notice", "turn"]
    assert len(world.inbox("Ada", "turn")) == 2  # her first, and the open one


@sqlite_only
def test_a_match_that_has_ended_mails_its_result_and_no_turn(world, match):
    move_on_the_web(world, match)
    world.command(match, "Ada", "end")
    world.command(match, "Bo", "end")
    kinds = [mail.kind for mail in when_the_relay_is_back(world, "Bo")]
    assert (kinds[-1], "turn" in kinds) == ("result", False)


@pytest.mark.parametrize(("who", "verb"), [("Ada", "say"), ("Bo", "note")])
def test_the_talk_and_notes_that_it_carried_still_arrive_once(world, match, who, verb):
    world.command(match, who, verb, "Mind the pumpkin")
    for _ in range(3):
        move_on_the_web(world, match)
    word, turn = when_the_relay_is_back(world, "Bo")
    assert (word.kind, turn.kind) == ("notice", "turn")
    assert (word.says("Mind the pumpkin"), turn.says("Mind the pumpkin")) == (True, False)
    assert "your turn" not in (word["Subject"] + word.text).lower()


@sqlite_only
def test_a_question_that_it_carried_is_still_asked_and_can_be_answered(world):
    match = world.start("candy")
    world.move(match, "Bo")
    world.relay_fault = lambda _: RelayDown("421")
    # Hers is the last seal, so that one mail is receipt, question and next turn.
    world.reply(world.last("Ada", "turn"), f"{world.legal_move(match, 'Ada')}\nnew links")
    assert world.awaited(match)[0] == "Ada"
    move_on_the_web(world, match)
    (mail,) = when_the_relay_is_back(world, "Ada")
    assert (mail.kind, mail.notices) == ("receipt", ["moved", "confirm"])
    assert "links-renewed" in world.reply(mail, "yes")[0].notices
