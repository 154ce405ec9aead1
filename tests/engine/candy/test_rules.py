from collections import Counter
from dataclasses import replace

import pytest

from engine import Match, Setup, shuffled
from engine.candy import Candy
from engine.candy.pieces import BAG, CANDIES, CRAVINGS
from tests.engine.candy.positions import (
    at,
    ghosts,
    haunting,
    kid,
    kids,
    play,
    sealing,
    told,
    treats,
    with_player,
)


def start(players, seed="seed", **options):
    return Match.start(Candy(Setup(players, seed, options)))


def order(match):
    return [(turn["seat"], turn["value"]) for turn in match.view(None)["revealed"]]


def test_the_bag_holds_fifteen_of_each_candy_and_eighteen_junk():
    assert Counter(BAG) == dict.fromkeys(CANDIES, 15) | {"junk": 18}


def test_each_candy_has_each_value_on_exactly_one_craving():
    values = [0, 1, 2, 3, 4, 5]
    assert all(sorted(card.values()) == values for card in CRAVINGS)
    assert all(sorted(card[candy] for card in CRAVINGS) == values for candy in CANDIES)


def test_cravings_are_dealt_by_a_shuffle_that_anyone_can_check():
    dealt = [start(6).view(seat)["craving"] for seat in range(6)]
    assert dealt == shuffled(CRAVINGS, "seed", "cravings")


@pytest.mark.parametrize(
    ("players", "street", "drawn", "kept", "sets"),
    [(2, 6, 6, 3, 2), (3, 6, 4, 2, 1), (4, 6, 3, 2, 1), (5, 8, 3, 2, 1), (6, 8, 3, 2, 1)],
)
def test_the_set_up_depends_on_the_number_of_players(players, street, drawn, kept, sets):
    match = start(players)
    view = match.view(0)
    assert match.waiting == list(range(players))
    assert (len(view["street"]), len(view["drawn"]), view["keep"]) == (street, drawn, kept)
    assert view["hands"] == [[list(range(1, 10))] * sets] * players


def test_kept_treats_show_only_when_all_have_chosen():
    match = with_player(start(3), 0, drawn=("corn", "gummies", "junk", "junk"))
    match = play(match, "keep junk junk", (0, "keep gum cor"))
    assert (treats(match, 0), match.view(0)["keeping"]) == ("", ["corn", "gummies"])
    match = play(match, match.moves(1)[0].move, match.moves(2)[0].move)
    assert treats(match, 0) == "corn gummies"
    assert len(match.state.discards) == 6
    assert all(place["treats"][-1] in CANDIES for place in match.view(None)["street"])


def test_each_round_every_kid_is_given_treats_until_a_new_one_is_a_candy():
    match = haunting(kid(treats="corn"), bag="junk junk gummies corn junk corn corn corn corn")
    match = play(match, "haunt 6", "haunt 6")
    assert match.view(None)["round"] == 2
    assert [at(match, place)["treats"] for place in (1, 2, 3)] == [
        ["corn", "junk", "junk", "gummies"],
        ["corn"],
        ["junk", "corn"],
    ]


def test_an_empty_bag_is_refilled_from_the_discards_and_then_gives_nothing():
    match = play(haunting(bag="corn", discards=("gummies",)), "haunt 6", "haunt 6")
    assert [at(match, place)["treats"] for place in (1, 2, 3)] == [["corn"], ["gummies"], []]


def test_a_seal_keeps_its_prompt_and_can_be_changed_until_the_last():
    before = sealing()
    match = play(before, "ghost 2")
    assert match.prompts[0] == replace(before.prompts[0], required=False)
    assert match.view(1)["has_sealed"] == [True, False, False]
    assert 2 in match.view(1)["hands"][0][0]
    match = play(match, (0, "ghost 9"), "ghost 4", "ghost 6")
    assert order(match) == [(0, 9), (2, 6), (1, 4)]
    assert match.view(1)["hands"][0] == [[1, 2, 3, 4, 5, 6, 7, 8]]


def test_others_hear_of_the_first_seal_only():
    first = play(sealing(), "ghost 2 haunt best")
    second = play(first, (0, "ghost 3"))
    assert [(e.kind, e.only) for e in first.events] == [("sealed", 0), ("has-sealed", None)]
    assert [(e.kind, e.only) for e in second.events] == [("sealed", 0)]
    assert told(first, "has-sealed") == [{"seat": 0, "phase": "ghost"}]


def test_tied_players_draw_kids_and_the_higher_tie_number_goes_first():
    match = play(sealing(), "ghost 7", "ghost 3", "ghost 7")
    (reveal,) = [event for event in match.events if event.announce]
    assert reveal.data["turns"] == [
        {"seat": 2, "value": 7, "drew": {"name": "Hal", "name_ja": "Hal", "tie": 7}},
        {"seat": 0, "value": 7, "drew": {"name": "Gus", "name_ja": "Gus", "tie": 6}},
        {"seat": 1, "value": 3, "drew": None},
    ]
    assert match.state.stack == (8, 9, 10, 11, 6, 7)


def test_nobody_ties_with_themselves():
    match = play(sealing(players=2), "ghost 7 7", "ghost 8 1")
    assert order(match) == [(1, 8), (0, 7), (0, 7), (1, 1)]
    assert match.state.stack == sealing().state.stack


def test_two_equal_ghosts_draw_one_kid_against_the_opponent_and_act_in_a_row():
    match = play(sealing(players=2), "ghost 7 7", "ghost 7 1")
    assert order(match) == [(1, 7), (0, 7), (0, 7), (1, 1)]
    assert match.state.stack == (8, 9, 10, 11, 6, 7)


def test_the_seed_settles_a_tie_when_the_stack_is_too_short():
    match = play(sealing(stack=(6,)), "ghost 7", "ghost 7", "ghost 7")
    assert [seat for seat, _ in order(match)] == shuffled([0, 1, 2], "seed", "tie:1:7")


def test_two_ghosts_go_the_other_way_round_if_they_must():
    match = with_player(sealing(players=2), 0, hands=((3, 5), (5, 7)))
    assert match.check(0, "ghost 7 3").move == "ghost 3 7"
    assert sealing(players=2).check(0, "ghost 7 3").move == "ghost 7 3"


def test_a_haunt_takes_the_treats_and_leaves_the_ghost_on_top():
    match = play(haunting(kid(treats="junk corn", ghosts=[(2, 4)])), "haunt Ann")
    assert (treats(match, 0), at(match, 1)["treats"]) == ("corn junk", [])
    assert ghosts(match, 1) == [(2, 4), (0, 5)]
    assert at(match, 1)["courage_left"] == 11


@pytest.mark.parametrize(("courage", "stash"), [(9, ["Ann"]), (10, [])])
def test_a_kid_is_scared_when_the_ghosts_reach_its_courage(courage, stash):
    assert kids(play(haunting(kid(courage=courage, ghosts=[(2, 4)])), "haunt 1"), 0) == stash


def test_a_new_kid_takes_the_place_with_nothing():
    match = play(haunting(kid(courage=5, treats="corn")), "haunt 1")
    assert (at(match, 1)["name"], at(match, 1)["treats"], ghosts(match, 1)) == ("Gus", [], [])


def test_a_kid_with_no_ghosts_is_never_scared():
    match = play(haunting(kid("purple: courage -9"), kid(courage=1)), "haunt 6")
    assert at(match, 2)["name"] == "Ben"


def test_scares_go_from_the_haunted_kid_to_the_others_from_the_left_and_round_again():
    match = haunting(
        kid(courage=2, ghosts=[(2, 2)], treats="corn"),
        kid("purple: courage +5", courage=3, ghosts=[(1, 3)]),
        kid("purple: courage +5", courage=1, ghosts=[(1, 1)]),
        kid(courage=1, ghosts=[(2, 1)]),
    )
    match = play(match, "haunt 3")
    scared = [(scare["kid"]["name"], scare["seat"]) for scare in told(match, "scared")]
    assert scared == [("Cat", 0), ("Ben", 1), ("Dan", 2), ("Ann", 2)]
    assert match.state.discards == ("corn",)


def test_a_place_stays_empty_when_the_stack_has_run_out():
    match = play(haunting(kid(courage=1), stack=()), "haunt 1")
    assert at(match, 1) is None
    assert [choice.move for choice in match.moves(1)] == [f"haunt {n}" for n in range(2, 7)]


def test_the_match_ends_when_the_street_is_empty():
    match = haunting(kid(courage=1), stack=())
    match = replace(match, state=replace(match.state, street=match.state.street[:1] + (None,) * 5))
    match = play(match, "haunt 1")
    assert match.over
    assert told(match, "ended") == [{"reason": "empty-street"}]
    assert match.view(0)["best"] is None


def test_the_match_ends_after_the_ninth_round():
    match = play(haunting(round=9), "haunt 1")
    assert (match.scores, match.view(None)["cravings"]) == (None, None)
    assert play(match, "haunt 1").scores == [0, 0, 0]


def test_a_score_adds_treats_the_street_and_the_kids():
    street = [kid("final street: -1 per junk"), *[kid()] * 5]
    match = sealing(*street, kid("final stash: 1 per corn", points=-3), stashes=["corn corn junk"])
    scoring = with_player(match, 0, kids=(6, 7)).stop().view(None)["scoring"][0]
    assert scoring["treats"] == [
        {"treat": "corn", "count": 2, "value": 5, "points": 10},
        {"treat": "junk", "count": 1, "value": -1, "points": -1},
    ]
    assert scoring["subtotals"] == {"treats": 9, "street": -1, "kids": -3 + 2 + 1}
    assert scoring["total"] == 8


@pytest.mark.parametrize(
    ("stashes", "winners"),
    [
        (["licorice lollipop", "gummies"], [1]),
        (["corn", "gummies peppermint"], [1]),
        (["corn", "gummies"], [0, 1]),
        (["corn corn junk", "gummies lollipop"], [0]),
    ],
)
def test_a_tie_goes_to_the_most_craved_candies_and_then_is_shared(stashes, winners):
    assert sealing(players=2, stashes=stashes).stop().winners == winners


def test_stopping_scores_the_position_and_shows_the_cravings():
    match = play(sealing(stashes=["corn", "corn"]), "ghost 4").stop()
    assert (match.over, match.scores) == (True, [5, 4, 0])
    assert match.view(None)["cravings"] == list(CRAVINGS[:3])


def test_without_abilities_kids_keep_only_their_courage_and_points():
    match = haunting(kid("blue: draw 3", courage=5, points=4), options={"abilities": "off"})
    assert (at(match, 1)["kind"], at(match, 1)["ability"]) == (None, None)
    assert play(match, "haunt 1").stop().scores == [4, 0, 0]
