"""A preview says only what the move then does."""

from itertools import takewhile
from random import Random

import pytest

from engine import Match, Setup
from engine.candy import Candy
from engine.candy.abilities import every_ability
from tests.engine.candy.positions import at, haunting, kid, play


def wild_deck(rng):
    """Timid kids who all act or bear on others, so that one thing leads to another."""
    abilities = [each for each in every_ability() if each.kind != "final"]
    lively = [each for each in abilities if each.effect not in ("discard", "pass")] * 3 + abilities
    rows = [
        f"Kid {chr(97 + tie // 26)}{chr(97 + tie % 26)},{tie},{rng.randint(1, 12)},2,{ability}"
        for tie, ability in enumerate(rng.choices(lively, k=rng.choice([14, 60])))
    ]
    return "\n".join(["name,tie,courage,points,ability", *rows])


def turns(seed):
    """Each position that wants a haunt or an answer. Nobody plans, so a move is one turn."""
    rng = Random(seed)
    match = Match.start(
        Candy(Setup(2 + seed % 5, str(seed), deck=(seed % 2 and wild_deck(rng)) or None))
    )
    while not match.over:
        seat = match.waiting[0]
        moves = match.moves(seat)
        if match.prompts[seat].kind in ("haunt", "choose"):
            yield match, seat, moves
        match, _ = match.play(seat, rng.choice(moves).move)


def as_foreseen(event):
    data = {"kind": event.kind, **event.data}
    if event.kind in ("drew", "fed"):
        data["count"] = len(data.pop("treats"))
    return data


def check_haunt(match, seat, why, events):
    place, scares = why["kid"]["place"], [each for each in why["then"] if each["kind"] == "scared"]
    assert (events[0].data["value"], events[0].data["treats"]) == (why["value"], why["treats"])
    takers = [each["seat"] for each in scares if each["kid"] == why["kid"]]
    assert why["scares"] == (takers == [seat])
    on_card = match.view(seat)["street"][place - 1]["scare"]
    if on_card and why["value"] >= on_card["value"]:
        assert takers == [on_card["seat"]]
    else:
        assert not takers


def check_previews(seed):
    rng = Random(seed)
    for match, seat, moves in turns(seed):
        for choice in moves:
            why, (after, _) = choice.why, match.play(seat, choice.move)
            events, question = after.events, after.view(None)["question"]
            if why["asks"]:
                assert {key: question[key] for key in why["asks"]} == why["asks"]
            while after.state.question:
                asked = after.waiting[0]
                after, _ = after.play(asked, rng.choice(after.moves(asked)).move)
                events += after.events
            happened = iter(map(as_foreseen, events))
            assert all(event in happened for event in why["then"]), (seed, choice)
            told = [each["kid"] for each in why["then"] if each["kind"] == "scared"]
            foreseeable = takewhile(lambda event: event.kind != "arrived", events)
            first_scares = [each.data["kid"] for each in foreseeable if each.kind == "scared"][:1]
            assert all(each in told + why["perhaps"] for each in first_scares), (seed, choice)
            if why["kind"] == "haunt":
                check_haunt(match, seat, why, events)


@pytest.mark.parametrize("seed", range(4))
def test_every_preview_agrees_with_what_the_move_then_does(seed):
    check_previews(seed)


@pytest.mark.slow
def test_previews_agree_over_many_matches():
    for seed in range(4, 44):
        check_previews(seed)


def test_a_ghost_that_slips_off_scares_the_neighbour_and_not_the_kid():
    match = haunting(kid("blue: move top ghost right", courage=5), kid(courage=4))
    why = match.check(0, "haunt 1").why
    assert [event["kind"] for event in why["then"]] == ["ghosts-moved", "scared"]
    assert (why["scares"], why["then"][1]["kid"]["place"]) == (False, 2)
    assert (at(match, 1)["scared_by"], at(match, 1)["scare"]) == (5, None)


def test_a_ghost_that_goes_underneath_scares_the_kid_for_a_rival():
    match = haunting(kid("blue: ghosts go underneath", courage=6, ghosts=[(2, 3)]))
    why = match.check(0, "haunt 1").why
    assert (why["scares"], why["then"][0]["seat"]) == (False, 2)
    assert at(match, 1)["scare"] == {"value": 3, "seat": 2}


def test_pulled_ghosts_count_towards_the_scare():
    match = haunting(kid("blue: pull ghosts", courage=12), kid(ghosts=[(1, 8)]))
    assert match.check(0, "haunt 1").why["scares"]
    assert (at(match, 1)["scared_by"], at(match, 1)["scare"]["value"]) == (None, 4)


def test_a_scare_that_hangs_on_an_answer_is_certain_only_with_that_answer():
    match = haunting(kid(courage=3), kid("blue: move top ghost either", courage=4))
    why = match.check(0, "haunt 2").why
    assert (why["then"], why["asks"]["seat"]) == ([], 0)
    assert [each["place"] for each in why["perhaps"]] == [1]
    left, right = play(match, "haunt 2").moves(0)
    assert [event["kind"] for event in left.why["then"]] == ["ghosts-moved", "scared"]
    assert [event["kind"] for event in right.why["then"]] == ["ghosts-moved"]


def test_a_draw_is_counted_but_not_shown():
    [drew] = haunting(kid("blue: draw 2")).check(0, "haunt 1").why["then"]
    assert (drew["count"], "treats" in drew) == (2, False)
