"""Replies in the notation that mails teach: order, repeats, wrapping and near misses."""

import pytest

from service.commands import Command, Context, NearMiss, read_reply
from tests.support.replies import at_table, read, sealing

GHOUL, CANDY, SEALING = at_table("ghoul"), at_table("candy"), sealing()
FULL_LINE = "play red skull at M50, green skull at N50, blue skull at O50, red moon"


def said(text, context=GHOUL):
    return [f"{each.verb} {each.text}".strip() for each in read(text, context).commands]


def test_commands_come_in_order_without_prose_or_repeats():
    text = "Hi!\nstatus\nplay RS M50\nsay Boo\nSTATUS\n\nAda"
    assert said(text) == ["status", "move play RS M50", "say Boo"]
    assert read(text, GHOUL).miss is None


def test_the_first_part_with_a_command_is_the_last_one_read():
    parts = iter([["Hello"], ["help"], ["resign"]])
    assert read_reply(parts, Context()).commands == (Command("help", "", "help"),)
    assert list(parts) == [["resign"]]


def test_the_cap_on_commands_never_cuts_the_move():
    commands = said("\n".join([*(f"note {n}" for n in range(20)), "ghost 2"]), SEALING)
    assert commands == [*(f"note {n}" for n in range(9)), "move ghost 2"]


def test_two_moves_are_asked_about():
    reply = read("ghost 7\nghost 3", SEALING)
    assert reply.commands == ()
    assert {choice.move for choice in reply.likely} == {"ghost 7", "ghost 3"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n７.", ["move ghost 7"]),
        ("7 3 please", ["move ghost 7 3"]),
        ("Call me on\n7", []),
        ("I will be home by\n7", []),
    ],
)
def test_a_number_on_the_first_line_stands_for_a_move(text, expected):
    assert said(text, SEALING) == expected
    assert said(text, CANDY) == []


@pytest.mark.parametrize(
    ("text", "context", "expected"),
    [
        ("play RS M50 GS N50\nBS O50", GHOUL, ["move play RS M50 GS N50 BS O50"]),
        ("play RS M50\nGS\nN50 please.\nhelp", GHOUL, ["move play RS M50 GS N50", "help"]),
        ("try play RS M50\nGS N50", GHOUL, ["try play RS M50 GS N50"]),
        ("ghost 7\nhaunt 3 best", CANDY, ["move ghost 7 haunt 3 best"]),
        ("ghost 7 haunt 3\nbest", CANDY, ["move ghost 7 haunt 3 best"]),
        ("ghost 7\nghost 7", CANDY, ["move ghost 7"]),
        ("haunt 3\nBest\nAda", CANDY, ["move haunt 3"]),
        ("haunt 3\nBest wishes\nAda", CANDY, ["move haunt 3"]),
    ],
)
def test_a_wrapped_move_is_joined_and_nothing_else_is(text, context, expected):
    assert said(text, context) == expected


@pytest.mark.parametrize("text", [f"{FULL_LINE}\nat P5O thanks", "play RS M50\nGS N50 BS O5O"])
def test_half_a_move_is_not_played_when_the_rest_is_garbled(text):
    reply = read(text, GHOUL)
    assert reply.commands == ()
    assert reply.miss.refusal


@pytest.mark.parametrize("tail", ["resign.", "stop", "say Bo has been cheating."])
def test_the_tail_of_a_wrapped_sentence_is_no_command(tail):
    sentence = "Between you and me, and whatever happens next, I would never want to"
    assert said(f"{sentence}\n{tail}") == []
    assert len(said(f"{sentence}\n\n{tail}")) == len(said(f"Hello\n{tail}")) == 1


def test_the_nearest_miss_is_a_line_that_sets_out_to_be_a_move():
    assert read('Play nicely\n"help"\nplay RS M5O', GHOUL).miss.line == "play RS M5O"


@pytest.mark.parametrize(
    ("line", "suggestion"),
    [
        ("new season", "new season ghoul"),
        ("Invite", "Invite bo@example.org"),
        ("一時停止", "一時停止 7d"),
        ("- status", "status"),
        ("「参加」", "参加"),
        ("* Stauts", "status"),
        ("say when", "say: when"),
    ],
)
def test_a_line_that_can_be_mended_is_shown_mended_and_not_carried_out(line, suggestion):
    reply = read(f"Not sure\n{line}", GHOUL)
    assert (reply.commands, reply.miss) == ((), NearMiss(line, None, suggestion))


def test_failing_that_the_miss_is_the_first_line():
    assert read("\nLovely weather\nAda", GHOUL).miss == NearMiss("Lovely weather")
    assert read_reply([[], [" ", "\u200b"]], SEALING).miss is None


def test_a_failed_move_is_reported_beside_other_commands():
    reply = read("say Boo\nplay RS M5O", GHOUL)
    assert (len(reply.commands), reply.miss.line) == (1, "play RS M5O")
