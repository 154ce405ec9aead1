import pytest

from service.commands import Command, NearMiss, Reply, understand
from tests.support.toy_notation import ToyNotation

GAME = ToyNotation()
FULL_LINE = "play " + " ".join(f"RS M5{row}" for row in range(9))


def read(text, bare=None):
    return understand([text.split("\n")], GAME, bare)


def said(text, bare=None):
    return [f"{command.verb} {command.text}".strip() for command in read(text, bare).commands]


def test_commands_come_in_order_without_prose_or_repeats():
    text = "Hi!\nstatus\nplay RS M50\nsay Boo\nSTATUS\n出す rs m50\n\nAda"
    assert said(text) == ["status", "move play RS M50", "say Boo"]
    assert read(text).miss is None


def test_the_first_part_with_a_command_is_the_last_one_read():
    parts = iter([["Hello"], ["help"], ["resign"]])
    assert understand(parts, None, None) == Reply((Command("help", "", "help"),))
    assert list(parts) == [["resign"]]


def test_the_cap_never_hides_a_second_move():
    commands = said("\n".join(["ghost 1", *(f"say {n}" for n in range(20)), "ghost 2"]))
    assert commands == ["move ghost 1", *(f"say {n}" for n in range(8)), "move ghost 2"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\n７.", ["move ghost 7"]),
        ("7 3 please", ["move ghost 7 3"]),
        ("7\nhaunt 3", ["move ghost 7 haunt 3"]),
        ("Call me on\n7", []),
        ("7 3 1", []),
    ],
)
def test_a_number_on_the_first_line_stands_for_a_move(text, expected):
    assert said(text, bare="ghost") == expected


def test_a_number_keeps_its_line_and_needs_a_verb_to_stand_for():
    assert read("7", "ghost").commands == (Command("move", "ghost 7", "7"),)
    assert read("77", "ghost").miss.refusal.details == {"text": "ghost 77"}
    assert read("7") == Reply(miss=NearMiss("7"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("play RS M50 GS N50\nBS O50", ["move play RS M50 GS N50 BS O50"]),
        ("play RS M50\nGS\nN50 please.\nhelp", ["move play RS M50 GS N50", "help"]),
        ("try play RS M50\nGS N50", ["try play RS M50 GS N50"]),
        ("ghost 7\nhaunt 3 best", ["move ghost 7 haunt 3 best"]),
        ("ghost 7 haunt 3\nbest", ["move ghost 7 haunt 3 best"]),
        ("ghost 7\nghost 7", ["move ghost 7"]),
        ("ghost 7\nghost 3", ["move ghost 7", "move ghost 3"]),
        ("ghost 7\n\n3", ["move ghost 7"]),
        ("haunt 3\nBest\nAda", ["move haunt 3"]),
        ("haunt 3\nBest wishes\nAda", ["move haunt 3"]),
        (f"{FULL_LINE}\nThanks for waiting", [f"move {FULL_LINE}"]),
    ],
)
def test_a_wrapped_move_is_joined_and_nothing_else_is(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize("text", [f"{FULL_LINE}\nbs o50 thanks", "play RS M50\nGS N50 BS O5O"])
def test_half_a_move_is_not_played_when_the_rest_is_garbled(text):
    reply = read(text)
    assert reply.commands == ()
    assert (reply.miss.line, reply.miss.refusal.rule) == (text.replace("\n", " "), "toy-unreadable")


@pytest.mark.parametrize("tail", ["resign.", "stop", "say Bo has been cheating."])
def test_the_tail_of_a_wrapped_sentence_is_no_command(tail):
    sentence = "Between you and me, and whatever happens next, I would never want to"
    assert said(f"{sentence}\n{tail}") == []
    assert len(said(f"{sentence}\n\n{tail}")) == len(said(f"Hello\n{tail}")) == 1


def test_the_nearest_miss_is_a_line_that_sets_out_to_be_a_move():
    miss = read('Play nicely\n"help"\nplay RS M5O').miss
    assert (miss.line, miss.refusal.rule) == ("play RS M5O", "toy-unreadable")


@pytest.mark.parametrize(
    ("line", "suggestion"),
    [
        ("“play RS M50”.", "play RS M50"),
        ("- status", "status"),
        ("「参加」", "参加"),
        ("Move: ghost 7", "ghost 7"),
        ("paly RS M50", "play RS M50"),
        ("* Stauts", "status"),
        ("say when", "say: when"),
    ],
)
def test_a_line_that_can_be_mended_is_shown_mended_and_not_played(line, suggestion):
    assert read(f"Not sure\n{line}") == Reply(miss=NearMiss(line, None, suggestion))


def test_failing_that_the_miss_is_the_first_line():
    assert read("\nLovely weather\nAda") == Reply(miss=NearMiss("Lovely weather"))
    assert understand([[], [" ", "\u200b"]], GAME, "ghost") == Reply()


def test_a_failed_move_is_reported_beside_other_commands_unless_a_move_was_read():
    reply = read("say Boo\nghost seven")
    assert (len(reply.commands), reply.miss.line) == (1, "ghost seven")
    assert read("ghost 7\nPlay nicely").miss is None
