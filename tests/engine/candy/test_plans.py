from engine import Match, Setup
from engine.candy import Candy
from tests.engine.candy.positions import at, haunting, kid, play, sealing, told


def haunts(match):
    return [(haunt["seat"], haunt["kid"]["place"]) for haunt in told(match, "haunted")]


def test_plans_play_a_whole_round_at_the_reveal():
    match = play(sealing(), "ghost 9 haunt 3 5", "ghost 8 haunt 3 5", "ghost 7 haunt Eve Ann")
    assert haunts(match) == [(0, 3), (1, 5), (2, 1)]
    assert (match.view(0)["round"], match.view(0)["plan"]) == (2, None)


def test_a_player_is_asked_when_nothing_in_the_plan_applies():
    match = play(sealing(), "ghost 9 haunt 3", "ghost 8 haunt 3", "ghost 7 haunt best")
    assert (match.waiting, match.prompts[1].kind) == ([1], "haunt")
    assert [event.only for event in match.events if event.kind == "plan-failed"] == [1]
    assert haunts(play(match, "haunt 3")) == [(1, 3), (2, 1)]


def test_a_plan_passes_by_a_kid_whose_treats_have_changed():
    match = sealing(kid("blue: feed neighbours 1"))
    match = play(match, "ghost 9 haunt 1", "ghost 8 haunt 2 3", "ghost 7")
    assert haunts(match) == [(0, 1), (1, 3)]
    assert [at(match, place)["changed"] for place in (2, 4)] == [True, False]


def test_a_plan_passes_by_a_new_kid():
    match = play(sealing(kid(courage=1)), "ghost 9 haunt 1", "ghost 8 haunt 1 4", "ghost 7")
    assert haunts(match) == [(0, 1), (1, 4)]


def test_best_is_the_leftmost_kid_whose_treats_are_worth_most():
    street = kid(treats="chocolate"), kid(treats="corn junk"), kid(treats="licorice")
    assert haunting(*street).check(0, "haunt best").move == "haunt 2"


def test_best_passes_over_treats_that_cannot_be_taken():
    street = kid("blue: treats are locked", treats="corn corn corn"), kid(treats="licorice")
    assert haunting(*street).check(0, "haunt best").move == "haunt 2"


def test_one_plan_serves_both_ghosts():
    match = play(sealing(players=2), "ghost 7 3 haunt 2 5 best", "ghost 1 2")
    assert haunts(match) == [(0, 2), (0, 5)]


def test_a_changed_seal_replaces_the_plan():
    assert play(sealing(), "ghost 9 haunt 1", (0, "ghost 9")).view(0)["plan"] is None


def test_what_could_never_apply_is_left_out_of_a_plan():
    assert sealing().check(0, "ghost 9 haunt 2 Ben 1 best 4").move == "ghost 9 haunt 2 1 best"


def test_a_plan_can_be_made_in_secret_after_the_reveal():
    before = haunting()
    assert (before.prompts[1].kind, before.prompts[1].required) == ("plan", False)
    assert (before.moves(1), 2 in before.prompts) == ([], False)
    match = play(before, (1, "haunt 3 5"))
    assert [event.only for event in match.events] == [1]
    assert (match.prompts, match.view(0)) == (before.prompts, before.view(0))
    assert haunts(play(match, "haunt 3")) == [(0, 3), (1, 5)]


def test_a_preview_says_which_kids_of_a_plan_have_already_changed():
    match = play(sealing(), "ghost 9 haunt 3", "ghost 8", "ghost 7")
    assert match.check(2, "haunt 3 4 best").why["changed"] == [3]


def test_the_chance_to_plan_closes_when_the_turn_comes():
    before = haunting()
    assert play(before, "haunt 1").prompts[1].key != before.prompts[1].key


def test_four_players_wait_46_times_without_plans_and_10_times_with_them():
    def waits(plan):
        match, count = Match.start(Candy(Setup(4, "seed", {"abilities": "off"}))), 0
        while not match.over:
            count += 1
            for seat in match.waiting:
                move = match.moves(seat)[0].move
                match = play(match, (seat, move + plan * move.startswith("ghost")))
        return count

    assert (waits(""), waits(" haunt best")) == (46, 10)
