import pytest

from engine import Setup, selfplay
from engine.ghoul import Ghoul
from engine.ghoul.hints import every_play
from engine.record import positions
from tests.engine.ghoul.drawing import position

MATCH = position("RS RM", "RE+ GS GM BW", pile="PS PM PE")


def test_an_empty_draft_shows_where_each_tile_fits():
    assert MATCH.hints(0, "") == {
        "mode": "play",
        "placed": [],
        "picked": None,
        "targets": {
            "RE+": ["M49", "N49", "L50", "O50", "M51", "N51"],
            "GS": ["M49", "M51"],
            "GM": ["N49", "N51"],
            "BW": [],
        },
        "discarding": [],
        "may_discard": 3,
        "choice": None,
    }


def test_placed_tiles_make_a_move_and_narrow_the_targets():
    hints = MATCH.hints(0, "play GS M51 GM")
    assert (hints["placed"], hints["picked"]) == ([{"tile": "GS", "cell": "M51"}], "GM")
    assert hints["targets"] == {"RE+": [], "GM": ["L51", "N51"], "BW": []}
    assert hints["choice"] == vars(MATCH.check(0, "play GS M51"))


def test_tiles_keep_the_order_of_the_draft_and_the_move_is_canonical():
    hints = MATCH.hints(0, "play GM N51 GS M51")
    assert [placed["tile"] for placed in hints["placed"]] == ["GM", "GS"]
    assert (hints["choice"]["move"], hints["choice"]["points"]) == ("play GS M51 GM N51", 6)


def test_a_discard_is_tapped_together_too():
    assert MATCH.hints(0, "discard")["mode"] == "discard"
    assert MATCH.hints(0, "discard")["choice"] is None
    hints = MATCH.hints(0, "discard BW RE")
    assert (hints["discarding"], hints["choice"]["move"]) == (["BW", "RE+"], "discard RE+ BW")


@pytest.mark.parametrize(
    "draft",
    [
        "play",
        "<b>boo</b>",
        "GS M51",
        "play OW",
        "play GS O50",
        "play GS M51 GS",
        "play GS M51 GM M51",
        "play GS GM",
        "play M51",
        "discard GS M51",
        "discard RE GS GM BW",
    ],
)
def test_nonsense_counts_as_an_empty_draft(draft):
    assert MATCH.hints(0, draft) == MATCH.hints(0, "")


def test_an_opening_is_offered_only_while_it_can_reach_its_length():
    match = position("", "RS RM RE GS BW")
    assert match.hints(0, "")["may_discard"] == 0
    assert match.hints(0, "")["targets"] == {
        "RS": ["M50"],
        "RM": ["M50"],
        "RE": ["M50"],
        "GS": [],
        "BW": [],
    }
    assert match.hints(0, "play RS M50")["targets"]["GS"] == []
    two = match.hints(0, "play RS M50 RM M51")
    assert (two["choice"], two["targets"]["RE"]) == (None, ["M49", "M52"])
    assert match.hints(0, "play RS M50 RM M51 RE M49")["choice"]["points"] == 3


def reached_by_tapping(match, draft="play"):
    hints = match.hints(match.waiting[0], draft)
    if hints["choice"]:
        yield hints["choice"]["move"]
    for tile, cells in hints["targets"].items():
        for cell in cells:
            yield from reached_by_tapping(match, f"{draft} {tile} {cell}")


def test_tapping_reaches_every_legal_play_and_nothing_else():
    _, record = selfplay(Ghoul(Setup(2, "taps")))
    _, *turns, _ = positions(record)
    for match in turns[::12]:
        plays = {choice.move for choice in match.moves(match.waiting[0]) if choice.points}
        assert set(reached_by_tapping(match)) == plays


@pytest.mark.parametrize("match", [MATCH, position("", "RS RM RE GS BW")], ids=["turn", "opening"])
def test_every_play_lists_just_what_tapping_reaches(match):
    plays = every_play(match.state.board, match.state.hand, match.game.reading)
    listed = [choice.move for _, choice in plays if choice]
    assert sorted(listed) == sorted(set(reached_by_tapping(match)))
