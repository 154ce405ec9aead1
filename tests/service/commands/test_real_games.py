"""The reader against the notation of the games on offer."""

import textwrap
from random import Random

import pytest

from engine import GAMES, Match, Setup
from service.commands import SPELLINGS, Context, read_command
from tests.support.replies import read

every_game = pytest.mark.parametrize("name", GAMES)


def game_of(name):
    return GAMES[name](Setup(players=2, seed="commands"))


def moves_in(text, game):
    reply = read(text, Context(Match.start(game)))
    return [game.parse(command.text) for command in reply.commands if command.verb == "move"]


def some_moves(game):
    match, dice = Match.start(game), Random(0)
    while not match.over:
        seat = match.waiting[0]
        move = dice.choice(match.moves(seat)).move
        yield move
        match, _ = match.play(seat, move)


@every_game
def test_a_move_is_read_whole_from_a_letter_however_it_is_wrapped(name):
    game = game_of(name)
    for move in some_moves(game):
        for width in (12, 20, 72):
            letter = f"Hello all,\n{textwrap.fill(move, width)}\nBest,\nAda"
            assert moves_in(letter, game) == [game.parse(move)], letter
        for shown in (f'"{move}"', f"- {move}", f"、{move}", f"Move: {move}", f"{move}?"):
            assert read_command(shown, game) is None


@pytest.mark.parametrize(
    ("name", "text", "move"),
    [
        ("ghoul", "Play RS GS BS\nat M51 down, please.", "play RS GS BS at M51 down"),
        ("ghoul", "discard RS\nGm", "discard RS GM"),
        ("ghoul", "赤ドクロをM50に置く。", "play RS M50"),
        ("ghoul", "こんにちは\n赤ドクロをM50に\n緑ドクロをN50に置く", "play RS M50 GS N50"),
        (
            "ghoul",
            "play red skull at M50, green skull at N50, blue skull at O50\nAnd good luck",
            "play RS M50 GS N50 BS O50",
        ),
        ("candy", "ghost 7\nhaunt 3 best", "ghost 7 haunt 3 best"),
        ("candy", "ghost 7 haunt 3\nBest, Ada", "ghost 7 haunt 3"),
        ("candy", "keep chocolate gummies\nJ.", "keep chocolate gummies"),
        ("candy", "おばけ７でお願いします", "ghost 7"),
    ],
)
def test_a_reply_holds_just_this_move(name, text, move):
    game = game_of(name)
    assert moves_in(text, game) == [game.parse(move)]


@pytest.mark.parametrize("text", ["「RSをM50に置く」", "・RSをM50に置く", "try\nplay RS M50"])
def test_an_example_or_a_trial_is_not_played(text):
    assert moves_in(text, game_of("ghoul")) == []


@every_game
def test_no_verb_of_a_game_is_also_one_of_the_service(name):
    assert not set(GAMES[name].verbs) & {word for words in SPELLINGS.values() for word in words}
    assert read_command(f"new {name.upper()}!", None).text == name


@pytest.mark.slow
@every_game
def test_any_jumble_is_understood_as_commands_that_stand_up(name):
    game, dice = game_of(name), Random(1)
    notation = [*game.verbs, *" ".join(some_moves(game)).split()]
    verbs = [word for words in SPELLINGS.values() for word in words]
    litter = [*'\n\n\n\n\n.:="「-²٣İſ\0\u200b\u3000\ud800', "please", "a@b", "zone", "9" * 5000]
    found, start = set(), Match.start(game)
    for _ in range(1500):
        pools = dice.choices([notation, verbs, litter], [3, 1, 2], k=dice.randrange(12))
        text = " ".join(map(dice.choice, pools))
        reply = read(text, Context(start, dice.choice([None, 0])))
        for command in reply.commands:
            found.add(command.verb)
            if command.verb in ("move", "try"):
                game.parse(command.text)
        if reply.miss and reply.miss.suggestion:
            assert read_command(reply.miss.suggestion, game)
        is_empty = not text.replace("\u200b", "").strip()
        assert reply.commands or reply.likely or reply.miss or is_empty
    assert {"move", "say"} < found
