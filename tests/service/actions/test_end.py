"""A proposal to stop holds for one position, and nobody is told of a mail that did not go."""

from functools import partial

import pytest

from service.admin.erase_player import erase_player
from service.mail.incoming.intake import read_mail
from tests.support.world import who_got_what


@pytest.fixture
def world(sqlite_world):
    return sqlite_world


def agreed(world, match):
    return [seat.name for seat in world.seats(match) if seat.wants_end]


def test_the_proposers_own_move_ends_the_proposal(world):
    match = world.ghoul()
    world.reply(world.last("Ada"), "end")
    proposal = world.last("Bo")
    assert proposal.says("So far Ada has 0 and Bo has 0.")
    world.move(match)
    assert world.reply(proposal, "end")[0].rule == "end-outdated"
    assert (agreed(world, match), world.match(match).status) == ([], "playing")


@pytest.mark.parametrize("word", ["end", "yes"])
def test_an_answer_to_an_old_proposal_does_not_agree_to_a_new_one(world, word):
    match = world.ghoul()
    world.command(match, "Ada", "end")
    old = world.last("Bo")
    world.move(match)
    world.command(match, "Ada", "end")
    (refusal,) = world.reply(old, word)
    assert refusal.says(f"Ada has {world.view(match).scene.scores[0]}")
    assert world.match(match).status == "playing"
    world.reply(refusal, "end")
    assert world.match(match).ending == "agreed"


def test_a_stand_ins_move_ends_it_too(world):
    match = world.ghoul()
    world.command(match, "Bo", "end")
    world.wait(days=3, hours=1)
    assert world.moves(match)
    assert agreed(world, match) == []


def test_so_does_a_resignation(world):
    match = world.ghoul("Ada", "Bo", "Cy")
    world.command(match, "Ada", "end")
    world.command(match, "Cy", "resign")
    assert agreed(world, match) == []
    assert world.last("Ada").notices == ["end-called-off"]


@pytest.mark.slow
def test_a_changed_seal_stays_secret_and_leaves_it_open(world):
    match = world.start("candy", ("Ada", "Bo", "Cy"))
    while world.seat(match, world.awaited(match)[0]).awaited == "keep":
        world.move(match)
    world.move(match, "Ada")
    world.command(match, "Bo", "end")
    proposal, moves = world.last("Cy"), len(world.moves(match))
    world.move(match, "Ada")
    assert len(world.moves(match)) == moves + 1
    world.reply(proposal, "end")
    assert agreed(world, match) == ["Bo", "Cy"]


def test_beside_a_move_it_is_for_the_position_after_the_move(world):
    match = world.ghoul()
    world.reply(world.last("Ada"), f"end\n{world.legal_move(match, 'Ada')}")
    assert (len(world.moves(match)), agreed(world, match)) == (1, ["Ada"])


@pytest.mark.parametrize(
    ("name", "text"),
    [("Ada", "withdraw"), ("Ada", "Withdraw my proposal."), ("Ada", "撤回"), ("Bo", "decline")],
)
def test_it_can_be_withdrawn_or_declined(world, name, text):
    match = world.ghoul()
    world.command(match, "Ada", "end")
    assert who_got_what(world.reply(world.last(name), text)) == ["ada notice", "bo notice"]
    assert agreed(world, match) == []
    assert world.reply(world.last(name), "withdraw")[0].rule == "nothing-to-withdraw"


def test_proposing_and_withdrawing_cannot_flood_the_others(world):
    match = world.ghoul()
    for _ in range(12):
        proposed = world.command(match, "Ada", "end")
        world.command(match, "Ada", "withdraw")
    assert len(world.inbox("Bo")) == 11
    assert proposed.find("unreachable")["names"] == ["Bo"]


def test_a_nudge_that_reaches_nobody_says_so_and_is_not_used_up(world):
    match = world.ghoul()
    world.command(match, "Ada", "stop")
    assert world.command(match, "Bo", "nudge").refusal["rule"] == "awaited-get-no-mail"
    world.command(match, "Ada", "back")
    assert world.command(match, "Bo", "nudge").find("nudge-sent")


def test_a_nudge_names_whom_it_reached_and_whom_not(world):
    match = world.start("candy", ("Ada", "Bo", "Cy"))
    world.command(match, "Cy", "stop")
    ruling = world.command(match, "Ada", "nudge")
    assert ruling.find("nudge-sent")["names"] == ["Bo"]
    assert ruling.find("unreachable")["names"] == ["Cy"]


def finished_without_bo(world, *names):
    match = world.ghoul(*names)
    for name in names:
        world.command(match, name, "end")
    erase_player(world.site, "bo@example.org", partial(read_mail, world.site))
    return match


def test_a_rematch_goes_on_without_an_erased_player(world):
    match = finished_without_bo(world, "Ada", "Bo", "Cy")
    world.command(match, "Ada", "rematch")
    world.command(match, "Cy", "rematch")
    again = world.view(world.match(match).rematch_id)
    assert (again.status, again.scene.names) == ("playing", ["Ada", "Cy"])


def test_there_is_no_rematch_with_only_an_erased_player(world):
    match = finished_without_bo(world, "Ada", "Bo")
    assert world.command(match, "Ada", "rematch").refusal["rule"] == "too-few-remain"


def test_a_rematch_stops_waiting_for_a_player_who_is_erased_later(world):
    match = world.ghoul("Ada", "Bo", "Cy")
    for name in ("Ada", "Bo", "Cy"):
        world.command(match, name, "end")
    world.command(match, "Ada", "rematch")
    erase_player(world.site, "bo@example.org", partial(read_mail, world.site))
    assert world.last("Ada").says("no longer on this site")
    world.command(match, "Cy", "rematch")
    assert world.view(world.match(match).rematch_id).scene.names == ["Ada", "Cy"]
