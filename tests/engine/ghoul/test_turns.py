from hashlib import sha256

import pytest

from engine import Match, Setup, shuffled
from engine.ghoul import Ghoul
from engine.ghoul.turns import deal
from tests.engine.ghoul.drawing import after, kinds, position, told


def dealt(pile, youngest_first=(0, 1)):
    step = deal(pile.split(), youngest_first)
    return Match(Ghoul(Setup(len(youngest_first), "dealt")), step.state, step.events)


def test_the_pile_is_the_tiles_in_order_of_their_digests():
    tiles = [c + s + mini for c in "RGBPO" for s in "SMECW" for mini in ("", "+")] + ["Y"]
    digests = [sha256(f"boo:pile:{index}".encode()).hexdigest() for index in range(51)]
    pile = [tile for _, tile in sorted(zip(digests, tiles, strict=True))]
    state = Ghoul(Setup(2, "boo")).start().state
    assert [set(hand) for hand in state.hands] == [set(pile[:5]), set(pile[5:10])]
    assert list(state.pile) == pile[10:]


def test_the_longest_run_opens_and_two_copies_count_once():
    match = dealt("RS RS+ RM RM+ GE   GC BC PC OW RE   OS")
    assert told(match)[-1] == ("opens", {"seat": 1, "length": 3, "tied": []})
    assert (match.prompts[1].key, match.prompts[1].kind) == ("t1", "opening")
    assert match.view(None)["opening"] == 3
    match = after(match, "play GC BC PC")
    assert (match.prompts[0].key, match.prompts[0].kind) == ("t2", "turn")


@pytest.mark.parametrize(("youngest_first", "opener"), [((0, 1, 2), 1), ((2, 0, 1), 2)])
def test_of_those_who_tie_the_youngest_opens(youngest_first, opener):
    match = dealt("RS GM BE PC OW   RM RE GS BC PW   OS OM GE BW RC", youngest_first)
    assert told(match)[-1] == ("opens", {"seat": opener, "length": 2, "tied": [3 - opener]})


def test_ages_come_from_the_option_or_else_from_the_seed():
    def opening(seed, **options):
        return Ghoul(Setup(2, seed, options)).start().events[-1].data

    ties = [seed for seed in map(str, range(20)) if opening(seed)["tied"]]
    assert len(ties) > 5
    for seed in ties:
        assert opening(seed)["seat"] == shuffled([0, 1], seed, "youngest")[0]
        assert opening(seed, youngest="1,0")["seat"] == 1
        assert opening(seed, youngest="0,1")["seat"] == 0


def test_the_yellow_tile_scores_in_the_deal_and_is_replaced():
    match = dealt("RS GM BE PC OW   Y RM RE GS BC PW   OS")
    view = match.view(None)
    assert (view["scores"], view["yellow"], view["pile"]) == ([0, 5], 1, 1)
    assert view["hands"][1] == ["RM", "RE", "GS", "BC", "PW"]
    assert kinds(match) == ["dealt", "yellow", "opens"]


def test_a_play_draws_back_to_five():
    match = after(position("RS RM", "RE RC GC BW OM", pile="PW PS Y"), "play RE O50 RC P50")
    assert kinds(match) == ["placed", "drew"]
    assert match.view(1) == {
        "board": {"M50": "RS", "N50": "RM", "O50": "RE", "P50": "RC"},
        "hands": [["GC", "BW", "PS", "PW", "OM"], ["OW"]],
        "pile": 1,
        "scores": [4, 0],
        "scoring": "lines",
        "turn": 1,
        "opening": None,
        "last_plays": [["O50", "P50"], []],
        "idle_turns": 0,
        "idle_limit": 6,
        "yellow": None,
        "ending": None,
        "went_out": None,
    }


def test_discards_go_under_the_pile_in_tile_order():
    match = after(position("RS RM", "RE RC GC BW OM", pile="PW PS PM"), "discard OM RE")
    assert match.state.pile == ("PM", "RE", "OM")
    assert match.scores == [0, 0]
    assert told(match) == [
        ("discarded", {"seat": 0, "tiles": ["RE", "OM"]}),
        ("drew", {"seat": 0, "tiles": ["PS", "PW"]}),
    ]


def test_a_discard_for_the_yellow_tile_alone_comes_straight_back():
    match = after(position("RS RM", "RE RC GC BW OM", "GS", pile="Y"), "discard OM")
    assert (match.scores, match.state.pile) == ([5, 0], ())
    assert match.view(0)["hands"][0] == ["RE", "RC", "GC", "BW", "OM"]


def test_with_an_empty_pile_a_seat_that_cannot_place_is_skipped():
    match = after(position("RS RM", "RE RC", "GW", "BS", pile=""), "play RE O50")
    assert told(match)[-1] == ("skipped", {"seat": 1})
    assert match.waiting == [2]


def test_going_out_scores_five_and_ends_the_match():
    match = after(position("RS RM", "RE", "RC", pile="", scores=(0, 7)), "play RE O50")
    assert kinds(match) == ["placed", "out", "ended"]
    assert (match.scores, match.winners) == ([8, 7], [0])
    assert (match.view(1)["ending"], match.view(1)["went_out"]) == ("out", 0)


def test_one_can_draw_the_yellow_tile_and_still_go_out():
    match = after(position("RS RM", "RE", pile="Y"), "play RE O50")
    assert kinds(match) == ["placed", "yellow", "out", "ended"]
    assert match.scores == [13, 0]


NEARLY_DEAD = """
    OW   OC   OE   OS   OM
    OC+  OM+  OS+  OE+  .
"""


def test_a_table_on_which_nothing_fits_ends_the_match_with_no_bonus():
    match = after(position(NEARLY_DEAD, "OW+ RS", "GM"), "play OW+ Q51")
    assert told(match)[-1] == ("ended", {"ending": "dead"})
    assert match.scores == [13, 0]


def test_going_out_on_a_dead_table_is_still_going_out():
    match = after(position(NEARLY_DEAD, "OW+", "GM", pile=""), "play OW+ Q51")
    assert (match.view(0)["ending"], match.scores) == ("out", [18, 0])


@pytest.mark.parametrize(("pile", "over"), [("GW BW PW OW+ OC", True), ("GW BW PW OW+ RC", False)])
def test_a_tile_in_the_pile_keeps_the_table_alive(pile, over):
    assert after(position("RS RM", "RE GC", "BC", pile=pile), "play RE O50").over is over


@pytest.mark.parametrize("players", [2, 3, 4])
def test_three_rounds_with_no_placement_end_the_match_and_a_tie_is_shared(players):
    hands = [" ".join(f"{colour}{symbol}+" for symbol in "SMECW") for colour in "RGBO"]
    match = position("RS RM", *hands[:players])
    for _ in range(3 * players):
        seat = match.waiting[0]
        match = after(match, f"discard {match.view(seat)['hands'][seat][0]}")
    assert told(match)[-1] == ("ended", {"ending": "stalled"})
    assert match.winners == list(range(players))


def test_a_placement_starts_the_count_again():
    match = after(position("RS RM", "RE RC", idle_turns=5), "play RE O50", "discard OW")
    assert match.view(0)["idle_turns"] == 1


def test_a_skipped_turn_counts_towards_the_end():
    match = after(position("RS RM", "RE RC GC BW OM", "GW", pile="Y", idle_turns=4), "discard OM")
    assert kinds(match)[-2:] == ["skipped", "ended"]


def test_stopping_keeps_the_scores_as_they_stand():
    match = position("RS RM", "RE", scores=(3, 4)).stop()
    assert (match.winners, match.view(0)["ending"], match.view(0)["turn"]) == ([1], "stopped", None)
