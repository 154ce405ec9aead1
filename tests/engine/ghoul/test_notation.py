import pytest

from engine import UnreadableMove
from engine.ghoul.grid import ACROSS, cell_named, name_of
from engine.ghoul.notation import parse

SPELLINGS = {
    "play RS M50 GS+ N50": [
        "PLAY rs m50 gs+ n50",
        "play GS+ N50 RS M50",
        "play  red skull at m50,  green skull+ at n50.",
        "Place red-skull on M50 and mini green skull on N50!",
        "play RS M50; green skull (mini) N50",
        "置く RS M50 GS+ N50",
        "置く赤ドクロM50、緑ドクロ+N50",
        "赤いドクロをM50に、ミニ緑色の髑髏をN50に置く。",
    ],
    "play BM PE OC at M51 down": [
        "play BM, PE, OC M51 down",
        "play blue moon purple eye orange cat at m51 down",
        "置く 青月 紫目 橙猫 M51 下",
        "青い月と紫の目とオレンジのネコをM51から縦に置く",
    ],
    "play RW GW at M51 right": ["play RW GW at M51 across", "おく 赤クモの巣 緑の巣 M51 横"],
    "play RW GW at M51 left": ["置く RW GW M51 左"],
    "play RW GW at M51 up": ["置く RW GW M51 上向きに"],
    "discard RS GM+": [
        "discard GM+, RS",
        "Discard red skull and green moon mini",
        "捨てる 赤骸骨 緑月+",
    ],
}


@pytest.mark.parametrize(
    ("plain", "spelling"), [(plain, each) for plain, all_ in SPELLINGS.items() for each in all_]
)
def test_spellings_of_one_move_are_equal(plain, spelling):
    assert parse(spelling) == parse(plain)


def test_different_moves_are_not():
    assert len({parse(plain) for plain in SPELLINGS}) == len(SPELLINGS)


@pytest.mark.parametrize(
    ("text", "rule", "details"),
    [
        ("", "no-verb", {}),
        ("RS M50", "no-verb", {}),
        ("RS M50 play", "no-verb", {}),
        ("play RS M50 discard GM", "no-verb", {}),
        ("play nice", "unknown-word", {"word": "nice"}),
        ("playground", "unknown-word", {"word": "playground"}),
        ("play red M50", "unknown-word", {"word": "red"}),
        ("play RS M50?", "unknown-word", {"word": "?"}),
        ("play RS M5000", "unknown-word", {"word": "m5000"}),
        ("play RS M٥٠", "unknown-word", {"word": "m٥٠"}),
        ("discard RS + GM", "unknown-word", {"word": "+"}),
        ("discard " + "x" * 1000, "unknown-word", {"word": "x" * 30}),
        ("play", "no-tiles", {"verb": "play"}),
        ("play on", "no-tiles", {"verb": "play"}),
        ("捨てる", "no-tiles", {"verb": "discard"}),
        ("discard RS RM RE RC RW GS", "too-many-tiles", {"most": 5}),
        ("discard red skull mini green moon", "unclear-mini", {}),
        ("play mini M50", "unclear-mini", {}),
        ("play RS GS at M51", "needs-direction", {"tiles": ["RS", "GS"], "cell": "M51"}),
        ("play RS M50 GS", "unclear-cells", {}),
        ("play RS GS M50 N50", "unclear-cells", {}),
        ("play RS M50 GS N50 down", "unclear-cells", {}),
        ("play RS GS at M50 down left", "unclear-cells", {}),
        ("discard RS M50", "discard-takes-tiles", {}),
    ],
)
def test_what_is_unclear_is_refused(text, rule, details):
    with pytest.raises(UnreadableMove) as caught:
        parse(text)
    assert (caught.value.rule, caught.value.details) == (rule, details)


@pytest.mark.parametrize("filler", [" ", ",", "RS ", "red ", "mini ", "9", ".", "赤"])
def test_a_huge_line_is_refused(filler):
    with pytest.raises(UnreadableMove):
        parse("play red" + filler * 64_000 + "x")


@pytest.mark.parametrize(
    ("left", "right"),
    [("M50", "N50"), ("Z1", "AA1"), ("AZ7", "BA7"), ("ZZ9", "A9"), ("ZY9", "ZZ9")],
)
def test_columns_go_on_past_both_ends_of_the_alphabet(left, right):
    assert name_of(cell_named(left) + ACROSS) == right
    assert name_of(cell_named(right) - ACROSS) == left
