import pytest

from tests.support.world import World, who_got_what

pytestmark = pytest.mark.usefixtures("no_errors_logged")


def test_without_plus_addresses_a_reply_counts_though_the_relay_rewrites_message_id(sqlite_store):
    world = World(sqlite_store, plus_addressing=False)
    match = world.ghoul()
    turn = world.last("Ada")
    headers = {"In_Reply_To": "<0100@relay.example>", "Subject": f"AW: {turn['Subject']}"}
    sent = world.reply(turn, world.legal_move(match, "Ada"), **headers)
    assert who_got_what(sent) == ["ada receipt", "bo turn"]


@pytest.mark.parametrize("config", [{}, {"plus_addressing": False, "relay_keeps_message_id": True}])
def test_the_subject_holds_no_token_that_comes_back_another_way(sqlite_store, config):
    world = World(sqlite_store, **config)
    world.ghoul()
    turn = world.last("Ada")
    assert turn.shown.reply_token not in turn["Subject"]


def test_such_a_reply_still_counts_once_plus_addresses_are_turned_on(sqlite_store):
    before = World(sqlite_store, plus_addressing=False)
    match, world = before.ghoul(), World(sqlite_store)
    turn = before.last("Ada")
    headers = {"In_Reply_To": "<0100@relay.example>", "Subject": f"Re: {turn['Subject']}"}
    world.reply(turn, world.legal_move(match, "Ada"), **headers)
    assert world.awaited(match) == ["Bo"]
