"""Words beside a move reach the table only when their writer wants, who is told if they do not."""

import pytest

from tests.support.pages import Visitor
from tests.support.world import who_got_what

WORDS = "Happy birthday to your mum!"
REPLY = f"Hi Bo,\n\n{WORDS}\n\nRS RM RC\n\nBest,\nAda\n+44 20 7946 0000"


@pytest.fixture
def world(sqlite_world):
    return sqlite_world


def talk(world, match):
    return [
        line.event.data["text"] for line in world.view(match, "Bo").log if line.event.kind == "say"
    ]


@pytest.mark.parametrize("answer", ["yes", "Yes, pass it on", "share", "共有"])
def test_prose_is_held_back_and_shared_once_on_request(world, answer):
    match = world.ghoul()
    world.command(match, "Ada", "set", "receipts off")
    world.reply(world.last("Ada"), REPLY)
    receipt = world.last("Ada", "receipt")
    assert receipt.says("not passed on")
    assert (len(world.moves(match)), talk(world, match)) == (1, [])
    world.reply(receipt, answer)
    assert world.reply(receipt, "share please")[0].rule == "already-shared"
    assert talk(world, match) == [WORDS]


@pytest.mark.parametrize("answer", ["OK thanks", "👍"])
def test_a_nod_to_the_receipt_shares_nothing(world, answer):
    match = world.ghoul()
    world.reply(world.last("Ada"), REPLY)
    world.reply(world.last("Ada", "receipt"), answer)
    assert talk(world, match) == []


def test_chat_that_raises_a_question_is_still_said_to_be_held_back(world):
    world.ghoul()
    (question,) = world.reply(world.last("Ada"), "RS RM RC\n\nMy cat says hi")
    assert question.notices == ["did-you-mean", "not-passed-on"]


def test_a_greeting_and_signature_are_no_prose_and_bots_get_none(world):
    world.ghoul()
    world.reply(world.last("Ada"), REPLY.replace(WORDS, ""))
    assert world.last("Ada").notices == ["moved"]
    world.ghoul("Ada", bots=1)
    assert who_got_what(world.reply(world.last("Ada"), f"{WORDS}\n\nhelp")) == ["ada notice"]
    assert world.last("Ada").notices == ["help"]


def test_with_talk_on_the_turn_mail_carries_it(world):
    match = world.ghoul()
    world.reply(world.last("Ada"), "set talk on")
    world.reply(world.last("Ada", "turn"), REPLY)
    assert talk(world, match) == [WORDS]
    assert world.last("Bo", "turn").says(WORDS)


@pytest.mark.parametrize(
    "move", ["7", "hmm, 7 I suppose", "ghost 77", "I bet on 7", "My highest ghost, I think"]
)
def test_talk_on_holds_back_what_comes_with_a_secret_move(world, move):
    match = world.start("candy", ("Ada", "Bo", "Cy"))
    for name in ("Ada", "Bo", "Cy"):
        world.move(match, name)
    world.command(match, "Ada", "set", "talk on")
    world.reply(world.last("Ada", "turn"), f"{move}\n\nGoing high, as you may have guessed.")
    assert talk(world, match) == []


def test_the_move_box_offers_to_share_too(world):
    match = world.ghoul()
    page = Visitor(world).seat(match, "Ada").submit("#typed-move", move=f"RS RM RC. {WORDS}")
    assert (len(world.moves(match)), talk(world, match)) == (1, [])
    page.submit("#not-passed-on button")
    assert talk(world, match) == [WORDS]


def test_talk_after_the_result_goes_at_once_and_then_once_an_hour(world):
    match = world.ghoul()
    world.command(match, "Ada", "resign")
    before = len(world.inbox("Bo"))
    for text in ("Well played", "Again soon?", "Say Friday"):
        world.command(match, "Ada", "say", text)
        world.wait(minutes=10)
    (first,) = world.inbox("Bo")[before:]
    assert first.says("Well played")
    (gathered,) = world.wait(minutes=31)
    assert [gathered.says(each) for each in ("Well played", "Again soon?", "Say Friday")] == [
        0,
        1,
        1,
    ]
    assert not world.wait(hours=3)
