import pytest

from bench.rivals.candy import always_best
from engine import Match, Setup, selfplay
from engine.candy import Candy
from tests.engine.candy.positions import haunting, kid, play, sealing, with_player


def test_the_bot_keeps_what_it_craves():
    match = Match.start(Candy(Setup(4, "seed")))
    match = with_player(match, 0, card=0, drawn=("licorice", "chocolate", "junk"))
    assert match.bot_move(0) == "keep licorice chocolate"


def test_the_bot_seals_with_a_plan_so_that_nobody_waits_for_it():
    move = sealing(kid(), kid(treats="corn corn")).bot_move(0)
    assert " haunt 2 " in move
    assert move.endswith(" best")


def test_the_bot_spends_a_high_ghost_only_for_a_prize():
    assert sealing().bot_move(0).startswith("ghost 1 ")
    assert sealing(kid(courage=9, points=9)).bot_move(0).startswith("ghost 9 haunt 1 ")


def test_the_bot_looks_past_the_face_value_of_treats():
    locked = kid("blue: treats are locked", treats="corn corn")
    crybaby = kid(courage=1, points=-9, treats="corn")
    match = haunting(locked, crybaby, kid(treats="licorice"))
    assert match.bot_move(0) == "haunt 3"
    assert match.bot_move(1).startswith("haunt 3 ")


def test_the_bot_chooses_the_best_answer():
    steal = haunting(kid("blue: steal a candy"), stashes=["", "corn chocolate"])
    slide = haunting(kid(), kid("blue: move top ghost either"), kid(courage=5))
    assert with_player(play(steal, "haunt 1"), 0, card=5).bot_move(0) == "choose 2"
    assert play(slide, "haunt 2").bot_move(0) == "choose 2"


@pytest.mark.slow
def test_the_bot_mostly_beats_always_best():
    def wins(number):
        def policy(match, seat):
            return match.bot_move(seat) if seat == number % 2 else always_best(match, seat)

        return selfplay(Candy(Setup(2, f"test:{number}")), policy)[0].winners == [number % 2]

    assert sum(map(wins, range(20))) >= 14
