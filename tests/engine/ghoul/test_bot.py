from engine import Setup, selfplay
from engine.ghoul import Ghoul
from engine.selfplay import random_move
from tests.engine.ghoul.drawing import after, position


def bot_plays(match):
    return after(match, match.bot_move(0))


def test_it_takes_a_ghoul():
    assert bot_plays(position("RS RM RE", "RC RW GM BE OS", "GC")).scores[0] == 10


def test_it_gives_up_points_rather_than_leave_a_ghoul():
    match = bot_plays(position("RS RM RE", "RC GS", "RW", pile="BW PW OW GW PC"))
    assert max(choice.points for choice in match.moves(1)) < 10


def test_it_goes_out_when_that_wins():
    assert bot_plays(position("RS RM RE RC", "GS BS", "RW OW", pile="", scores=(0, 7))).winners == [
        0
    ]


def test_it_changes_its_whole_hand_when_nothing_fits():
    assert position("RS RM", "GE BC", "RE").bot_move(0) == "discard GE BC"


def test_it_beats_random_play():
    def policy(match, seat):
        return match.bot_move(seat) if seat == 0 else random_move(match, seat)

    for seed in "abc":
        assert selfplay(Ghoul(Setup(2, seed)), policy)[0].winners == [0]
