import pytest

from engine import BadSetup, Option, Setup
from engine.ghoul import Ghoul
from engine.options import settle
from engine.registry import game_named

OFFERED = (Option("speed", ("slow", "fast")), Option("order"))


def refused(attempt, *arguments):
    with pytest.raises(BadSetup) as caught:
        attempt(*arguments)
    return caught.value.rule, caught.value.details


def test_the_first_choice_is_the_default_and_an_order_may_be_left_out():
    assert settle(OFFERED, {}, 2) == {"speed": "slow"}


def test_letter_case_and_spaces_do_not_matter():
    chosen = {"speed": " FAST", "order": "2, 0, 1"}
    assert settle(OFFERED, chosen, 3) == {"speed": "fast", "order": "2,0,1"}


def test_an_unknown_option_or_choice_is_refused_with_those_on_offer():
    assert refused(settle, OFFERED, {"pace": "fast"}, 2) == (
        "unknown-option",
        {"option": "pace", "known": ["speed", "order"]},
    )
    assert refused(settle, OFFERED, {"speed": "warp"}, 2) == (
        "bad-choice",
        {"option": "speed", "value": "warp", "choices": ["slow", "fast"]},
    )


@pytest.mark.parametrize("order", ["", "0", "0,0", "1,2", "0,1,2", "0,1,", "a,b"])
def test_an_order_lists_every_seat_once(order):
    rule, details = refused(settle, OFFERED, {"order": order}, 2)
    assert (rule, details["example"]) == ("bad-seat-order", "1,0")


@pytest.mark.parametrize("count", [1, 5])
def test_a_game_takes_only_its_own_numbers_of_players(count):
    details = {"count": count, "fewest": 2, "most": 4}
    assert refused(Ghoul, Setup(count, "seed")) == ("player-count", details)


@pytest.mark.parametrize("rules", [0, Ghoul.rules + 1])
def test_an_unknown_version_of_the_rules_is_refused(rules):
    assert refused(Ghoul, Setup(2, "seed", rules=rules))[0] == "unknown-rules"


def test_an_unknown_game_is_refused_with_those_on_offer():
    rule, details = refused(game_named, "chess")
    assert rule == "unknown-game"
    assert "ghoul" in details["known"]
