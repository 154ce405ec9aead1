from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Setup, UnreadableMove
from engine.candy import Candy
from engine.candy.notation import VERBS, Haunt, Keep, Named, Seal

GAME = Candy(Setup(4, "seed"))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Keep CHOC, gum.", "keep chocolate gummies"),
        ("keep liquorice and candy corn", "keep licorice corn"),
        ("keep p j", "keep peppermint junk"),
        ("ghost7", "ghost 7"),
        ("Ghosts 7 & 3!", "ghost 7 3"),
        ("ghost 7, then haunt 3, 5 or best", "ghost 7 haunt 3 5 best"),
        ("haunt tell tale parrot", "haunt Tell-Tale Parrot"),
        ("キープ チョコとグミ", "keep chocolate gummies"),
        ("残す　みんと、がらくた", "keep peppermint junk"),
        ("おばけ７おどかす３、５、おまかせ。", "ghost 7 haunt 3 5 best"),
        ("ゴースト 7 3 とりつく ベスト", "ghost 7 3 haunt best"),
        ("おどかす ちびドラキュラ 灯台", "haunt Tiny Vampire Lighthouse"),
        ("選ぶ2", "choose 2"),
    ],
)
def test_other_ways_to_write_a_move(typed, meant):
    assert GAME.parse(typed) == GAME.parse(meant)


def test_a_move_is_read_into_its_parts():
    assert GAME.parse("keep lol c") == Keep(("lollipop", "c"))
    assert GAME.parse("ghost 7 3 haunt 2 tiny vampire best") == Seal((7, 3), (2, Named(0), "best"))


def test_every_kid_can_be_named_in_both_languages():
    for index, kid in enumerate(GAME.deck):
        for name in (kid.name, kid.name_ja):
            assert GAME.parse(f"haunt {name}") == Haunt((Named(index),))
            assert GAME.parse(f"ghost 1 haunt {name} 2") == Seal((1,), (Named(index), 2))


@pytest.mark.parametrize(
    "prose",
    [
        "",
        "7",
        "keep",
        "keep smiling",
        "keep it up",
        "keep chocolate for me",
        "haunt you later",
        "haunt and",
        "ghost stories",
        "ghost 7?",
        "ghost -7",
        "ghost 7.5",
        "ghost 7 was a mistake",
        "ghost 7 haunt",
        "ghost haunt 3",
        "choose wisely",
        "choose 1 2",
        "おばけがこわい",
        "ghost ٧",
        "ghost " + "9" * 400,
        "haunt " + "1 " * 100_000,
    ],
    ids=lambda prose: prose[:30],
)
def test_prose_is_no_move(prose):
    with pytest.raises(UnreadableMove):
        GAME.parse(prose)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from([*VERBS, " ", "7", "best", "and", "co"]) | st.text(max_size=3)))
def test_any_text_is_a_move_or_unreadable(parts):
    with suppress(UnreadableMove):
        assert GAME.parse("".join(parts)) is not None
