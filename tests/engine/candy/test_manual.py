"""The manual's examples, run."""

import re
from pathlib import Path

from engine import Setup
from engine.candy import Candy
from engine.candy.abilities import every_ability, read_ability
from engine.candy.deck import deck_of

DOCS = Path(__file__).parents[3] / "docs"
CANDY, DECKS = ((DOCS / name).read_text(encoding="utf-8") for name in ("candy.md", "decks.md"))


def test_each_move_means_the_same_in_both_languages():
    game = Candy(Setup(2, "seed"))
    moves = re.findall(r"^\| `([^`]+)` \| `([ぁ-鿿][^`]+)` \|", CANDY, re.MULTILINE)
    assert len(moves) == 9
    assert all(game.parse(english) == game.parse(japanese) for english, japanese in moves)


def test_every_key_of_the_view_is_described():
    game = Candy(Setup(2, "seed"))
    view = game.view(game.start().state, 0)
    assert {*view, *view["street"][0]} <= set(re.findall(r"`(\w+)`", CANDY))


def test_the_example_deck_is_read():
    example = re.search(r"```csv\n(.*?)```", DECKS, re.DOTALL)[1]
    assert len(deck_of(Candy.read_deck(example.encode()))) == 8


def test_the_tables_of_effects_cover_the_vocabulary():
    rows = re.findall(r"^\| `([^`]+)` \| ((?:blue|purple|yellow|final)[^|]*) \|", DECKS, re.M)
    listed = [
        read_ability(f"{kind}: {effect}") for effect, kinds in rows for kind in kinds.split(",")
    ]
    assert {(a.kind, a.effect) for a in listed} == {(a.kind, a.effect) for a in every_ability()}
