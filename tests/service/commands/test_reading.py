"""Replies as people write them: sure, likely or no move."""

import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from bench import phrasings
from engine import GAMES, Game, Match, Setup, UnreadableMove
from service.commands import Context, read_reply
from tests.engine.ghoul.drawing import position

SETS = sorted((Path(__file__).parent / "phrasings").glob("*.json"))
TABLE = Context(position("RS RM", "RE RC GS GM BW"), 0)
INVITED = Context(is_invited=True)


def candy(game=GAMES["candy"]):
    """Time to seal, before Trampoline, Bank Vault, Lighthouse, Paper Robot and two more."""
    match = Match.start(game(Setup(3, "gate-3")))
    for seat in range(3):
        match, _ = match.play(seat, match.bot_move(seat))
    return Context(match, 0, writer="Ada Robot")


SEALING = candy()


def read(text, context):
    return read_reply([text.split("\n")], context)


def done(text, context):
    return [f"{each.verb} {each.text}".strip() for each in read(text, context).commands]


def asked(text, context):
    reply = read(text, context)
    assert reply.commands == ()
    return [choice.move for choice in reply.likely]


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_the_phrasings_meet_the_aims(path):
    assert phrasings.report(path, at_once_aim=0.9, one_yes_aim=0.95)


@pytest.mark.parametrize("name", GAMES)
def test_a_move_in_notation_means_what_it_says(name):
    match, dice = Match.start(GAMES[name](Setup(2, "notation"))), Random(0)
    while not match.over:
        seat = match.waiting[0]
        move = dice.choice(match.moves(seat)).move
        assert done(f"Hello all,\n{move}\nBest,\nAda", Context(match, seat)) == [f"move {move}"]
        match, _ = match.play(seat, move)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("GS GM M51", "play GS M51 GM N51"),
        ("GM GS best", "play GS M49 GM N49"),
        ("GS M51 for 2 points. Beat that!", "play GS M51"),
        ("RE RC on L50-O50", "play RE L50 RC O50"),
        ("Play GS at M51 and GM at N51. Take that!", "play GS M51 GM N51"),
    ],
)
def test_a_short_move_is_played(text, move):
    assert done(text, TABLE) == [f"move {move}"]


def test_up_to_nine_ways_are_offered_best_first():
    points = [choice.points for choice in read("RE RC", TABLE).likely]
    assert len(points) == 9
    assert points == sorted(points, reverse=True)


def test_a_run_that_could_go_right_or_down_is_asked_about():
    assert {"play RC O50 RE P50", "play RC O50 RE O51"} <= set(asked("RC RE O50", TABLE))


def test_a_move_is_whole_or_not_at_all():
    text = "Play green skull at M51\nAlso the green moon at N51"
    assert asked(text, TABLE) == ["play GS M51 GM N51"]
    assert asked("play GS M51\nno wait", TABLE) == ["play GS M51"]


@pytest.mark.parametrize(
    "rest", [" and", "\nand its twin beside it", "\nmoon next", "\n緑も", "\nその右にもう一枚"]
)
def test_a_move_that_may_go_on_is_asked_about(rest):
    assert asked(f"GS M51{rest}", TABLE)


@pytest.mark.parametrize("text", ["+1", "~~ghost 5~~", "5 ✗", "Give me 5", "Ha, 5", "5 x 2"])
def test_a_number_that_may_be_no_move_is_asked_about(text):
    assert asked(text, SEALING)


@pytest.mark.parametrize(
    ("text", "context", "moves"),
    [
        ("GS M51, I mean M49", TABLE, ["play GS M49"]),
        ("RE O50\nsorry, RC", TABLE, ["play RC O50"]),
        ("5じゃなくて6", SEALING, ["ghost 6"]),
        ("5 no 6", SEALING, ["ghost 5", "ghost 6"]),
        ("green M51", TABLE, ["play GS M51"]),
        ("swap all but the blue web", TABLE, ["discard RE RC GS GM"]),
    ],
)
def test_the_question_offers_what_was_meant(text, context, moves):
    assert asked(text, context) == moves


def test_putting_tiles_down_is_no_direction():
    assert done("put GS and GM down at M51", TABLE) == ["move play GS M51 GM N51"]
    assert done("put RE RC at O50 down", TABLE) == ["move play RE O50 RC O51"]


def test_a_plan_alone_is_offered_for_the_ghost_that_is_sealed():
    sealed, _ = SEALING.position.play(0, "ghost 8")
    assert asked("haunt the vault", replace(SEALING, position=sealed)) == ["ghost 8 haunt 2"]
    assert done("haunt the vault", SEALING) == ["move haunt 2"]  # to be refused with the reason


def test_chat_that_opens_with_a_verb_of_the_game_is_no_bad_move():
    assert not read("Play nicely, everyone!", TABLE).tries_to_move
    assert read("play YS M51", TABLE).miss.refusal


def test_a_plain_move_that_is_illegal_goes_on_to_be_refused():
    assert done("blue web on M51 please", TABLE) == ["move play BW M51"]


def test_a_short_move_can_be_tried():
    assert done("try GS GM M51", TABLE) == ["try play GS M51 GM N51"]


def test_once_its_prompt_has_closed_only_notation_is_a_move():
    late = replace(SEALING, seat=None)
    assert (done("I'll play 7", late), done("ghost 7", late)) == ([], ["move ghost 7"])


@pytest.mark.parametrize("text", ["ghost ²", "ghost ⑦"])
def test_a_sign_is_no_number(text):
    assert asked(text, SEALING) == []
    with pytest.raises(UnreadableMove):
        SEALING.position.game.parse(text)


@pytest.mark.parametrize(
    ("text", "offered", "expected"),
    [
        ("yes", 1, ["move ghost 1"]),
        ("Yes please, that's right!", 1, ["move ghost 1"]),
        ("はい、それでお願いします", 1, ["move ghost 1"]),
        ("b", 3, ["move ghost 2"]),
        ("Option C, thanks\n\nAda", 3, ["move ghost 3"]),
        ("the second one", 3, ["move ghost 2"]),
        ("Yes. Sorry for the typo!", 1, ["move ghost 1"]),
        ("No thanks", 1, ["no"]),
        ("No, 8", 1, ["move ghost 8"]),
        ("yes, ghost 1", 1, ["move ghost 1"]),
        ("yes", 3, []),
        ("D", 3, []),
        ("A or B", 3, []),
        ("A good question", 3, []),
        ("yes\nno wait", 1, []),
        ("yes?", 1, []),
        ("yes\nghost 8", 1, []),
    ],
)
def test_a_question_is_answered_in_ordinary_words(text, offered, expected):
    context = replace(SEALING, offered=[f"ghost {n + 1}" for n in range(offered)])
    assert done(text, context) == expected


@pytest.mark.parametrize("text", ["Yes. And GM on N51.", "yes please, and GM N51", "also GM N51"])
def test_a_yes_with_more_of_the_move_is_asked_about_whole(text):
    assert asked(text, replace(TABLE, offered=["play GS M51"])) == ["play GS M51 GM N51"]


@pytest.mark.parametrize("offered", [["play GS M51"], ["play GS M51", "play GS M49"]])
def test_a_cell_alone_amends_or_picks_what_was_offered(offered):
    assert asked("No, on M49", replace(TABLE, offered=offered)) == ["play GS M49"]


def test_a_number_that_may_stand_for_a_letter_is_asked_about():
    assert asked("2", replace(SEALING, offered=["ghost 5", "ghost 6"])) == ["ghost 6", "ghost 2"]


def test_ok_confirms_only_if_we_asked():
    assert (done("ok", SEALING), done("ok", replace(SEALING, awaits_yes=True))) == ([], ["yes"])


def test_yes_to_a_question_about_an_invitation_means_what_was_asked():
    assert asked("I'm far too busy", INVITED) == ["decline"]
    assert done("yes", replace(INVITED, offered=["decline"])) == ["decline"]


@pytest.mark.parametrize(
    "text",
    ["UNSUBSCRIBE", "Please stop emailing me.", "Take me off this list", "配信を解除してください"],
)
def test_unsubscribe_and_its_like_mean_stop(text):
    assert done(text, Context()) == done(text, INVITED) == ["stop"]
    assert done("Please don't stop emailing me", Context()) == []


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        (
            "Hi all,\n\nghost 7. You are all doomed!\n\nBest,\nAda\n555-0100",
            ("You are all doomed!",),
        ),
        ("Hello!\n7 please\nThanks\n\nSent from my phone", ()),
        ("Sorry, busy week!\n\nRobot", ("Sorry, busy week!",)),
        ("7\n\nNOTE: Privileged and confidential material.", ()),
        ("say: Boo\nghost 7", ()),
    ],
)
def test_prose_is_what_is_no_move_command_or_frame(text, prose):
    reply = read(text, SEALING)
    assert (reply.prose, reply.likely) == (prose, ())
    assert "note" not in [command.verb for command in reply.commands]


def test_talk_that_a_mail_program_wrapped_is_whole_and_hides_no_move():
    long = "Thank you all for waiting so patiently while I was away with the"
    assert done(f"say: {long}\nfamily at the coast.\n7", SEALING) == [
        f"say {long} family at the coast.",
        "move ghost 7",
    ]
    assert done(f"say: {long}\nghost 7", SEALING) == [f"say {long}", "move ghost 7"]


def test_a_line_that_introduces_a_move_casts_doubt_only_if_it_hedges():
    assert done("Here is what I wrote on the bus:\n\n7", SEALING) == ["move ghost 7"]
    assert asked("Last week's move:\n7", SEALING) == ["ghost 7"]


def test_a_game_with_no_phrasebook_is_read_by_its_notation():
    context = candy(type("Plain", (GAMES["candy"],), {"phrasebook": Game.phrasebook}))
    assert done("ghost 7", context) == done("7", context) == ["move ghost 7"]
    assert asked("ghost 7\nno wait", context) == asked("gohst 7", context) == ["ghost 7"]


def test_the_examples_in_the_manual_end_as_it_says():
    manual = (Path(__file__).parents[3] / "docs" / "playing.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| Names .*", manual, re.MULTILINE)
    for row, expected in zip(rows, [(True, False), (False, True), (False, False)], strict=True):
        replies = [read(example, SEALING) for example in re.findall("“(.+?)”", row)]
        assert {(bool(each.commands), bool(each.likely)) for each in replies} == {expected}


@pytest.mark.parametrize(
    "context", [TABLE, SEALING, INVITED, replace(SEALING, offered=["ghost 1"])]
)
def test_any_jumble_is_read_and_only_legal_moves_are_offered(context):
    dice = Random(2)
    words = " ".join(path.read_text(encoding="utf-8") for path in SETS).replace('"', " ").split()
    pieces = [
        "RE",
        "rc",
        "GS+",
        "mini",
        "green",
        "moon",
        "M51",
        "O50",
        "to",
        "down",
        "under",
        "best",
        "all",
        "7",
        "3",
        "haunt",
        "with",
        "robot",
        "one",
    ]
    litter = [*"\n\n.,?-+²\0\u200b\ud800・の", "or", "yes", "9" * 5000]
    for _ in range(250):
        pools = dice.choices([words, pieces, litter], [1, 4, 1], k=dice.randrange(9))
        reply = read(" ".join(map(dice.choice, pools)), context)
        assert len(reply.likely) <= 9
        for choice in reply.likely if context.position else ():
            assert context.position.check(0, choice.move) == choice
