import gc

import pytest

from engine import Setup, selfplay
from engine.ghoul import Ghoul
from engine.record import positions
from tests.engine.ghoul.drawing import position
from tests.engine.ghoul.plain import plain_moves


def listed(match):
    return sorted((choice.move, choice.points) for choice in match.moves(match.waiting[0]))


def test_one_tile_is_listed_once_on_each_cell_where_it_fits():
    assert listed(position("RS RM", "GS")) == [
        ("discard GS", 0),
        ("play GS M49", 2),
        ("play GS M51", 2),
    ]


def test_the_openings_are_each_longest_run_in_each_order():
    assert listed(position("", "RS RS+ GS BM PE")) == [
        ("play GS M50 RS N50", 2),
        ("play GS M50 RS+ N50", 2),
        ("play RS M50 GS N50", 2),
        ("play RS+ M50 GS N50", 2),
    ]


def test_a_whole_run_in_hand_agrees_with_the_plain_generator():
    table = """
        RS  .   BS  BM
        GS  GC  .   .
    """
    match = position(table, "OS OM+ OE+ OC OW+", "PC", scoring="ends")
    assert listed(match) == sorted(plain_moves(match.view(0)).items())


@pytest.mark.parametrize("reading", ["lines", "ends", "new"])
@pytest.mark.parametrize("players", [2, 4])
def test_whole_matches_agree_with_the_plain_generator(players, reading):
    _, record = selfplay(Ghoul(Setup(players, f"plain {reading}", {"scoring": reading})))
    _, *turns, _ = positions(record)
    for match in turns[::3]:
        assert listed(match) == sorted(plain_moves(match.view(None)).items())


def test_listing_leaves_nothing_for_the_garbage_collector():
    match = position("RS RM", "RE RC GS GM BS")
    gc.collect()
    assert match.moves(0)
    assert gc.collect() == 0
