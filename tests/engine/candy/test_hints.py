from random import Random

import pytest

from engine import Match, Setup
from engine.candy import Candy
from tests.engine.candy.positions import haunting, kid, play, sealing, with_player

KEEP = with_player(Match.start(Candy(Setup(3, "s"))), 0, drawn=("corn", "corn", "gummies", "junk"))


def drafts(taps):
    return [tap["draft"] for tap in taps]


def test_treats_are_picked_one_at_a_time():
    hints = KEEP.hints(0, "keep corn")
    assert (hints["treats"], hints["move"]) == (["corn"], None)
    assert [tap["picked"] for tap in hints["taps"]["treats"]] == [True, False, False, False]
    assert drafts(hints["taps"]["treats"])[:3] == ["keep", "keep 1 2", "keep 1 3"]
    assert KEEP.hints(0, "keep junk corn")["move"] == "keep corn junk"


def test_of_two_like_treats_the_one_that_was_tapped_is_picked():
    assert [tap["picked"] for tap in KEEP.hints(0, "keep 2")["taps"]["treats"][:2]] == [False, True]
    assert KEEP.hints(0, "keep 2 1")["move"] == "keep corn corn"


def test_a_plan_stays_while_a_ghost_is_unpicked():
    hints = sealing(players=2).hints(0, "ghost 0 3 haunt 2")
    assert (hints["plan"], hints["move"]) == ([2], None)
    assert drafts(hints["taps"]["ghosts"][0])[6] == "ghost 7 3 haunt 2"


def test_changing_a_sealed_ghost_keeps_its_plan():
    hints = play(sealing(), (0, "ghost 7 haunt 3 best")).hints(0, "")
    assert hints["move"] == hints["saved"] == "ghost 7 haunt 3 best"
    assert drafts(hints["taps"]["ghosts"][0])[1] == "ghost 2 haunt 3 best"


def test_a_plan_is_withdrawn_by_unpicking_it():
    assert haunting().hints(1, "haunt")["move"] is None
    match = play(haunting(), (1, "haunt 4"))
    move = match.hints(1, match.hints(1, "")["taps"]["places"][3]["draft"])["move"]
    assert move == "haunt none"
    match = play(match, (1, move), "haunt 1")
    assert (match.view(1)["plan"], match.waiting) == (None, [1])


def test_a_plan_is_tapped_together_with_the_ghost():
    hints = sealing().hints(0, "ghost 7 haunt 3 best")
    assert (hints["ghosts"], hints["plan"]) == ([7], [3, "best"])
    assert hints["move"] == "ghost 7 haunt 3 best"
    assert drafts(hints["taps"]["places"])[2:4] == ["ghost 7 haunt best", "ghost 7 haunt 3 4 best"]
    assert hints["taps"]["best"] == {"picked": True, "draft": "ghost 7 haunt 3"}
    assert drafts(hints["taps"]["ghosts"][0])[0] == "ghost 1 haunt 3 best"


def test_two_ghosts_are_picked_in_either_order():
    match = sealing(players=2)
    assert drafts(match.hints(0, "")["taps"]["ghosts"][1])[2] == "ghost 0 3"
    hints = match.hints(0, "ghost 0 3")
    assert (hints["ghosts"], hints["move"]) == ([None, 3], None)
    assert drafts(hints["taps"]["ghosts"][0])[6] == "ghost 7 3"
    assert match.hints(0, "ghost 7")["ghosts"] == [7, None]


def test_on_a_turn_one_kid_is_picked_and_the_haunt_is_previewed():
    hints = haunting(kid(), kid(courage=5, treats="corn")).hints(0, "haunt best")
    assert (hints["plan"], hints["move"]) == ([2], "haunt 2")
    assert (hints["why"]["worth"], hints["why"]["scares"]) == (5, True)
    assert drafts(hints["taps"]["places"])[:3] == ["haunt 1", "haunt", "haunt 3"]


def test_an_answer_is_picked_by_its_number():
    match = play(haunting(kid(), kid("blue: move top ghost either")), "haunt 2")
    assert drafts(match.hints(0, "")["taps"]["answers"]) == ["choose 1", "choose 2"]
    assert match.hints(0, "choose 2")["move"] == "choose 2"


@pytest.mark.parametrize("match", [KEEP, sealing(), haunting()], ids=["keep", "ghost", "haunt"])
@pytest.mark.parametrize(
    "draft", ["boo", "keep lollipop", "keep co co g", "ghost 12", "ghost 1 haunt 9", "choose 1"]
)
def test_a_nonsense_draft_counts_as_an_empty_one(match, draft):
    assert match.hints(0, draft) == match.hints(0, "")


@pytest.mark.parametrize("players", [2, 5])
def test_a_whole_match_can_be_tapped(players):
    match, rng = Match.start(Candy(Setup(players, "taps"))), Random(1)
    while not match.over:
        seat = rng.choice(list(match.prompts))
        hints = match.hints(seat, "")
        while not hints["move"] or rng.random() < 0.5:
            taps = hints["taps"]
            offered = [*taps["treats"], *taps["places"], taps["best"], *taps["answers"]]
            offered += [tap for hand in taps["ghosts"] for tap in hand]
            hints = match.hints(seat, rng.choice([tap for tap in offered if tap])["draft"])
        match, choice = match.play(seat, hints["move"])
        assert choice.move == hints["move"]
