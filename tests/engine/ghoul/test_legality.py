import pytest

from tests.engine.ghoul.drawing import position, refusal

HAND = "RS+ RE RC GS GM"


@pytest.mark.parametrize(
    ("move", "rule", "details"),
    [
        ("play BW O50", "not-in-hand", {"tiles": ["BW"], "hand": HAND.split()}),
        ("play RE+ O50", "not-in-hand", {"tiles": ["RE+"], "hand": HAND.split()}),
        ("play RE O50 RE P50", "tile-twice", {"tile": "RE"}),
        ("discard RS RS+", "tile-twice", {"tile": "RS+"}),
        ("play RE RC", "needs-cells", {"tiles": ["RE", "RC"]}),
        ("play RE O50 RC O50", "cell-twice", {"cell": "O50"}),
        ("play RE at N50", "cell-taken", {"cell": "N50", "tile": "RM"}),
        ("play GS M51 RE O50", "not-straight", {"cells": ["O50", "M51"]}),
        ("play RE O50 RC Q50", "gap", {"cell": "P50"}),
        ("play RE O51", "not-touching", {"cells": ["O51"]}),
        ("play RE RC at A0 up", "not-touching", {"cells": ["A-1", "A0"]}),
        (
            "play RS+ O50",
            "line-repeats",
            {"tiles": ["RS", "RM", "RS+"], "cells": ["M50", "N50", "O50"], "face": "RS"},
        ),
        (
            "play GM O50",
            "line-mixed",
            {"tiles": ["RS", "RM", "GM"], "cells": ["M50", "N50", "O50"]},
        ),
        ("play GS N51 GM O51", "line-mixed", {"tiles": ["RM", "GS"], "cells": ["N50", "N51"]}),
    ],
)
def test_a_refusal_names_the_rule_and_what_broke_it(move, rule, details):
    assert refusal(position("RS RM", HAND), move) == (rule, details)


def test_a_tile_cannot_join_two_stretches_that_clash():
    table = """
        RS  RM  .   RE  RS+
        .   GM  GC  GE  .
    """
    rule, details = refusal(position(table, "RC"), "play RC O50")
    assert (rule, details["face"]) == ("line-repeats", "RS")


def test_no_line_is_longer_than_five():
    rule, details = refusal(position("RS RM RE RC RW", "RS+"), "play RS R50")
    assert (rule, len(details["tiles"])) == ("line-too-long", 6)


def test_every_line_of_a_play_must_be_one_stretch_even_if_each_tile_touches():
    assert refusal(position("RS RM RE", "GS GE"), "play GS M51 GE O51") == ("gap", {"cell": "N51"})


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("play RE RC at L50 across", "play RE L50 RC O50"),
        ("play RE RC at O50 left", "play RC L50 RE O50"),
        ("play RE at M50 right", "play RE O50"),
        ("play RE RC at M51 down", "play RE M51 RC M52"),
        ("play RE RC at M49 up", "play RC M48 RE M49"),
        ("play RS N51", "play RS+ N51"),
        ("discard GM RS", "discard RS+ GM"),
    ],
)
def test_a_move_comes_back_in_canonical_form(typed, canonical):
    assert position("RS RM", HAND).check(0, typed).move == canonical


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("discard RS", "discard RS"),
        ("discard RS+", "discard RS+"),
        ("discard RS RS", "discard RS RS+"),
        ("discard RS+ RS", "discard RS RS+"),
    ],
)
def test_a_name_means_the_plain_copy_while_that_is_left(typed, canonical):
    assert position("GM", "RS RS+").check(0, typed).move == canonical


def test_no_more_is_discarded_than_the_pile_holds_and_the_yellow_tile_counts():
    match = position("RS RM", HAND, pile="PS Y")
    assert match.check(0, "discard RE RC").points == 0
    assert refusal(match, "discard RE RC GS") == ("discard-exceeds-pile", {"left": 2})
    assert refusal(position("RS RM", HAND, pile=""), "discard RE") == ("pile-empty", {})


@pytest.mark.parametrize(
    ("move", "rule", "details"),
    [
        ("play RS RE", "opening-length", {"length": 3, "laid": 2}),
        ("play RS RE RC at N50 right", "opening-cell", {"cell": "M50"}),
        ("discard GM", "opening-discard", {"length": 3}),
    ],
)
def test_the_opening_is_a_longest_run_on_the_centre(move, rule, details):
    assert refusal(position("", HAND), move) == (rule, details)


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("play RC RS RE", "play RC M50 RS+ N50 RE O50"),
        ("play RC RS RE at M49 down", "play RC M49 RS+ M50 RE M51"),
        ("play RC RS RE at M50 left", "play RE K50 RS+ L50 RC M50"),
    ],
)
def test_any_opening_that_covers_the_centre_is_legal(typed, canonical):
    assert position("", HAND).check(0, typed).move == canonical
