import pytest

from engine import Event, IllegalMove, UnreadableMove
from tests.engine.ghoul.drawing import position

MATCH = position("RS RM", "RE RC", "GS", "BS", scores=(9, 4, 4))


def test_a_move_makes_a_new_match_and_leaves_the_old_one():
    after, choice = MATCH.play(0, "play re o50")
    assert (choice.move, choice.points) == ("play RE O50", 3)
    assert (after.scores, after.waiting, after.events[0].kind) == ([12, 4, 4], [1], "placed")
    assert (MATCH.scores, MATCH.waiting, MATCH.events) == ([9, 4, 4], [0], ())


def test_a_seat_with_no_prompt_has_no_moves_and_is_told_who_has():
    assert (MATCH.moves(1), MATCH.hints(1, "")) == ((), {})
    with pytest.raises(IllegalMove, match="not-your-turn") as caught:
        MATCH.play(1, "play GS M51")
    assert caught.value.details == {"waiting": [0]}


def test_text_that_is_no_move_is_unreadable_whoever_sends_it():
    with pytest.raises(UnreadableMove):
        MATCH.check(1, "play nice")


def test_nothing_is_played_after_the_end():
    with pytest.raises(IllegalMove, match="match-over"):
        MATCH.stop().play(0, "play RE O50")


def test_there_are_winners_only_at_the_end():
    assert (MATCH.winners, MATCH.stop().winners) == ([], [0])


def test_a_seat_that_resigned_keeps_its_prompt_but_cannot_win():
    resigned = MATCH.resign(0)
    assert resigned.waiting == [0]
    assert resigned.stop().winners == [1, 2]
    assert resigned.resign(1).resign(2).stop().winners == []


def test_an_event_for_one_seat_is_hidden_from_the_others_and_from_spectators():
    viewers = (0, 1, None)
    assert [Event("drew", only=0).visible_to(seat) for seat in viewers] == [True, False, False]
    assert all(Event("drew").visible_to(seat) for seat in viewers)


def test_a_refusal_reads_as_its_rule_and_details():
    assert str(IllegalMove("gap", cell="N50")) == "gap (cell=N50)"
    assert str(IllegalMove("match-over")) == "match-over"
