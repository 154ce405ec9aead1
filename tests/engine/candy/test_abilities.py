"""Every kid of the standard deck, put through a test that reads like its card.

The kid under test is Cat, in place 3, between Ben and Dan. Seat 0 haunts with a 5.
"""

from collections import Counter

import pytest

from engine.candy import Candy
from engine.candy.abilities import KINDS
from engine.candy.deck import deck_of
from tests.engine.candy.positions import (
    BAG,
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

DECK = deck_of(Candy.standard_deck())
TESTED = set()
PLAIN = kid()
NEIGHBOURS = {"left": [2], "right": [4], "both": [2, 4]}


def cards(effect, asks=None):
    """Run a test for each kid whose ability has this effect."""
    fitting = [k for k in DECK if k.ability.effect == effect and asks in (None, k.ability.asks)]
    assert fitting
    TESTED.update(fitting)
    return pytest.mark.parametrize(
        "card", [k.ability for k in fitting], ids=[k.name for k in fitting]
    )


def set_off(card, left=PLAIN, right=PLAIN, on_it=(), **setup):
    """Haunt a blue kid, or haunt and scare a yellow one."""
    cat = kid(card, courage=5 if card.kind == "yellow" else 20, ghosts=on_it)
    return play(haunting(PLAIN, left, cat, right, **setup), "haunt 3")


def under_trait(card, **held):
    """A street, and the place on which the trait bears: its own if blue, else a neighbour's."""
    if card.kind == "blue":
        return haunting(PLAIN, PLAIN, kid(card, **held)), 3
    return haunting(PLAIN, kid(**held), kid(card)), 2


def count(match, seat):
    return len(treats(match, seat).split())


@cards("lock")
def test_treats_cannot_be_taken(card):
    match, place = under_trait(card, treats="corn")
    assert (at(match, place)["worth"], at(match, place)["gain"]) == (5, 0)
    match = play(match, f"haunt {place}")
    assert (treats(match, 0), at(match, place)["treats"]) == ("", ["corn"])


@cards("hoard")
def test_treats_cannot_be_taken_but_whoever_scares_the_kid_gets_them(card):
    match = play(under_trait(card, treats="corn junk", courage=6)[0], "haunt 3")
    assert treats(match, 0) == ""
    assert treats(play(match, "haunt 3"), 1) == "corn junk"


@cards("leave-junk")
def test_junk_stays_behind(card):
    match, place = under_trait(card, treats="junk corn")
    match = play(match, f"haunt {place}")
    assert (treats(match, 0), at(match, place)["treats"]) == ("corn", ["junk"])


@cards("double")
def test_ghosts_count_double(card):
    match, place = under_trait(card, courage=12, ghosts=[(2, 1)])
    assert (at(match, place)["courage_left"], at(match, place)["scared_by"]) == (10, 5)
    assert len(kids(play(match, f"haunt {place}"), 0)) == 1


@cards("level")
def test_every_ghost_counts_the_same(card):
    match, place = under_trait(card, ghosts=[(2, 1), (1, 9)])
    assert at(match, place)["fright"] == 2 * card.amount


@cards("under")
def test_ghosts_go_underneath_so_that_the_first_to_come_gets_the_kid(card):
    match, place = under_trait(card, courage=6, ghosts=[(2, 1)])
    match = play(match, f"haunt {place}")
    assert (len(kids(match, 2)), kids(match, 0)) == (1, [])


@cards("courage")
def test_the_neighbours_courage_changes(card):
    match = haunting(kid(courage=9), kid(courage=9), kid(card, courage=9), kid(courage=9))
    changes = [at(match, place)["courage_left"] - 9 for place in (1, 2, 3, 4)]
    assert changes == [0, card.amount, 0, card.amount]


@cards("courage-per")
def test_the_neighbours_courage_changes_with_what_they_hold(card):
    match, place = under_trait(card, courage=10, treats="junk corn gummies")
    held = {"treat": 3, "candy": 2, "junk": 1}[card.thing]
    assert at(match, place)["courage_left"] == 10 + held * card.amount


@cards("shield")
def test_the_neighbours_cannot_be_scared_until_this_kid_is(card):
    match = play(haunting(kid(courage=2), kid(card, courage=1)), "haunt 1")
    assert (kids(match, 0), at(match, 1)["scared_by"]) == ([], None)
    match = play(match, "haunt 2")
    assert (kids(match, 0), kids(match, 1)) == (["Ann"], ["Ben"])


@cards("extra")
def test_the_neighbours_are_given_treats_twice(card):
    match = play(haunting(PLAIN, PLAIN, kid(card)), "haunt 6", "haunt 6")
    assert [len(at(match, place)["treats"]) for place in range(1, 7)] == [1, 2, 1, 2, 1, 1]


@cards("draw")
def test_you_draw_treats_from_the_bag(card):
    assert treats(set_off(card), 0).split() == BAG.split()[: card.amount]


@cards("others-draw")
def test_every_other_player_draws_treats(card):
    match = set_off(card)
    assert [count(match, seat) for seat in range(3)] == [0, card.amount, card.amount]


@cards("discard")
def test_you_discard_treats_of_one_kind(card):
    match = set_off(card, stashes=[f"{card.thing} " * 4 + "lollipop"])
    assert Counter(treats(match, 0).split()) == {card.thing: 4 - card.amount, "lollipop": 1}
    assert match.state.discards == (card.thing,) * card.amount


@cards("pass")
def test_you_give_treats_of_one_kind_to_the_next_player(card):
    match = set_off(card, stashes=[f"{card.thing} " * 4])
    assert [count(match, seat) for seat in range(3)] == [4 - card.amount, card.amount, 0]
    assert told(set_off(card), "passed") == []


@cards("steal")
def test_you_take_a_candy_of_your_choice_from_the_next_player(card):
    match = set_off(card, stashes=["", "corn corn gummies junk", "lollipop"])
    answers = match.view(0)["question"]["answers"]
    assert [(a["treats"], a["worth"]) for a in answers] == [(["corn"], 5), (["gummies"], 2)]
    match = play(match, "choose 2")
    assert (treats(match, 0), treats(match, 1)) == ("gummies", "corn corn junk")


@cards("pick")
def test_you_take_a_candy_of_your_choice_from_the_leftmost_kid_who_has_one(card):
    match = set_off(card, kid(treats="junk gummies corn"), kid(treats="corn"))
    match = play(match, "choose 1")
    assert treats(match, 0) == "corn"
    assert (at(match, 2)["treats"], at(match, 4)["treats"]) == (["junk", "gummies"], ["corn"])


@cards("grab", asks=False)
def test_you_take_a_neighbours_treats(card):
    match = set_off(card, kid(treats="corn"), kid(treats="gummies junk"))
    taken = {"left": "corn", "right": "gummies junk", "both": "corn gummies junk"}
    assert treats(match, 0) == taken[card.side]
    assert all(at(match, place)["treats"] == [] for place in NEIGHBOURS[card.side])


@cards("grab", asks=True)
def test_you_take_the_treats_of_a_neighbour_of_your_choice(card):
    match = play(set_off(card, kid(treats="corn"), kid(treats="gummies junk")), "choose 2")
    assert (treats(match, 0), at(match, 2)["treats"]) == ("gummies junk", ["corn"])


@cards("feed")
def test_each_neighbour_is_given_treats(card):
    match = set_off(card)
    assert [len(at(match, place)["treats"]) for place in (2, 3, 4)] == [card.amount, 0, card.amount]


@cards("gather")
def test_the_neighbours_treats_move_to_this_kid(card):
    match = set_off(card, kid(treats="corn"), kid(treats="junk"))
    assert [at(match, place)["treats"] for place in (2, 3, 4)] == [[], ["corn", "junk"], []]


@cards("slide", asks=False)
def test_the_top_ghost_moves_to_a_neighbour(card):
    match = set_off(card, on_it=[(2, 1)])
    assert ghosts(match, *NEIGHBOURS[card.side]) == [(0, 5)]
    assert kids(match, 0) == (["Cat"] if card.kind == "yellow" else [])


@cards("slide", asks=True)
def test_the_top_ghost_moves_to_a_neighbour_of_your_choice(card):
    match = play(set_off(card, right=kid(courage=5)), "choose 2")
    assert kids(match, 0) == (["Cat", "Dan"] if card.kind == "yellow" else ["Dan"])


@cards("stampede")
def test_all_the_ghosts_move_to_a_neighbour(card):
    match = set_off(card, on_it=[(2, 1)])
    assert ghosts(match, *NEIGHBOURS[card.side]) == [(2, 1), (0, 5)]


@cards("pull")
def test_each_neighbours_top_ghost_moves_under_yours(card):
    match = set_off(card, kid(ghosts=[(1, 2), (2, 3)]), kid(ghosts=[(1, 4)]))
    assert [ghosts(match, place) for place in (2, 3, 4)] == [[(1, 2)], [(1, 4), (2, 3), (0, 5)], []]


@cards("swap")
def test_the_neighbours_swap_their_ghosts(card):
    match = set_off(card, kid(ghosts=[(1, 2), (2, 3)]), kid(ghosts=[(1, 4)]))
    assert (ghosts(match, 2), ghosts(match, 4)) == ([(1, 4)], [(1, 2), (2, 3)])


ONE_OF_EACH_KIND = [
    "blue: draw 1",
    "purple: extra treats",
    "yellow: draw 1",
    "final street: 1 per kid",
]


def bonuses(card):
    """What the card gives a seat that has some of everything, and one that has nothing."""
    here = kid(card if card.where == "street" else "", ghosts=[(0, 1), (0, 2)])
    stack = [kid(card), *map(kid, ONE_OF_EACH_KIND)]
    match = sealing(here, kid(ghosts=[(0, 3)]), *[PLAIN] * 4, *stack, stashes=[BAG + "junk junk"])
    owned = (6,) if card.where == "stash" else ()
    rich = with_player(match, 0, kids=(*owned, 7, 8, 9, 10)).stop()
    poor = with_player(rich, 1, kids=owned)
    part = "kids" if card.where == "stash" else "street"
    return [
        end.view(None)["scoring"][seat][part][0]["bonus"] for seat, end in enumerate([rich, poor])
    ]


@cards("per")
def test_points_for_each_of_something(card):
    rich = {"junk": 2, "kind of candy": 6, "ghost": 3, "ghost here": 2}
    rich |= {f"{kind} kid": 1 for kind in KINDS}
    itself = card.thing == "kid"
    assert bonuses(card) == [card.amount * rich.get(card.thing, 5), card.amount * itself]


@cards("most")
def test_points_for_having_the_most_of_something(card):
    assert bonuses(card) == [card.amount, 0]


@cards("none")
def test_points_for_having_none_of_something(card):
    assert bonuses(card) == [0, card.amount]


def test_every_kid_has_a_test():
    assert set(DECK) == TESTED


@pytest.mark.parametrize(("stashes", "scores"), [(["junk", "junk"], [2, 2, 0]), ([], [0, 0, 0])])
def test_a_tie_for_the_most_counts_unless_it_is_at_none(stashes, scores):
    assert sealing(kid("final street: 3 for most junk"), stashes=stashes).stop().scores == scores


def test_a_final_kid_scores_only_from_where_its_card_says():
    match = sealing(kid("final stash: 9 per junk"), *[PLAIN] * 5, kid("final street: 9 per junk"))
    assert with_player(match, 0, kids=(6,), treats=("junk",)).stop().scores == [-1 + 1, 0, 0]


def test_a_yellow_kid_does_nothing_until_it_is_scared():
    assert treats(play(haunting(kid("yellow: draw 2")), "haunt 1"), 0) == ""


def test_the_ends_of_the_street_do_not_meet():
    match = play(haunting(kid("blue: move top ghost left")), "haunt 1")
    assert (ghosts(match, 1), ghosts(match, 6)) == ([(0, 5)], [])
    assert at(haunting(kid("purple: courage -3")), 6)["courage_left"] == 20


def test_a_question_with_one_answer_or_none_is_not_asked():
    for stash, taken in (("corn corn junk", "corn"), ("junk", "")):
        match = play(haunting(kid("blue: steal a candy"), stashes=["", stash]), "haunt 1")
        assert (match.waiting, treats(match, 0)) == ([1], taken)


def test_locked_treats_are_safe_from_abilities_too():
    match = haunting(kid("blue: grab treats right"), kid("blue: treats are locked", treats="corn"))
    assert treats(play(match, "haunt 1"), 0) == ""


def test_moving_treats_can_set_off_a_scare():
    held_up = kid(courage=3, treats="corn", ghosts=[(2, 4)])
    match = haunting(kid("blue: gather treats"), held_up, kid("purple: courage +2 per treat"))
    assert kids(play(match, "haunt 1"), 2) == ["Ben"]


def test_a_question_in_the_middle_of_a_cascade_goes_to_whoever_scared_the_kid():
    match = haunting(
        kid("purple: cannot be scared", courage=5),
        kid("yellow: move top ghost either", courage=3, ghosts=[(1, 3)]),
        kid(courage=3),
    )
    planning = match.prompts[1]
    match = play(match, "haunt 1")
    assert (match.waiting, match.prompts[1].kind) == ([1], "choose")
    asked = match.prompts[1]
    match = play(match, "choose 2")
    assert (kids(match, 0), kids(match, 1)) == (["Ann"], ["Ben", "Cat"])
    assert len({planning.key, asked.key, match.prompts[1].key}) == 3
