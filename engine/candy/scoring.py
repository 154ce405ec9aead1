"""Final scoring."""

from engine.candy.abilities import Ability
from engine.candy.deck import Deck, Kid
from engine.candy.pieces import CANDIES, JUNK, TREATS, worth
from engine.candy.state import Place, State
from engine.game import Json


def card(kid: Kid) -> Json:
    """What is printed on a kid. Japanese that a deck lacks falls back to its own words."""
    return kid.names() | {
        "flavour": kid.flavour,
        "flavour_ja": kid.flavour_ja or kid.flavour,
        "courage": kid.courage,
        "tie": kid.tie,
        "points": kid.points,
        "kind": kid.kind,
        "ability": kid.ability and dict(vars(kid.ability)),
    }


def breakdown(deck: Deck, state: State, seat: int) -> Json:
    """How a seat's score adds up.

    treats     `{treat, count, value, points}` for each kind held, the most craved first
    street     a card for each kid who scores from the street, with this seat's `bonus`
    kids       a card for each kid in the stash, with the `bonus` that adds to its `points`
    subtotals  `{treats, street, kids}`
    total
    tie_break  how many candies worth 5, 4, 3, 2, 1 and 0 the seat has
    """
    player = state.players[seat]
    craved = sorted(TREATS, key=lambda treat: -worth([treat], player.craving))
    counts = {treat: player.treats.count(treat) for treat in craved}
    treats = [
        {"treat": treat, "count": count, "value": value, "points": count * value}
        for treat, count in counts.items()
        for value in [worth([treat], player.craving)]
        if count
    ]
    street = [
        card(kid) | {"bonus": _bonus(deck, state, seat, kid.ability, place)}
        for place in state.street
        if place and (kid := deck[place.kid]).ability and kid.ability.where == "street"
    ]
    kids = [card(deck[kid]) | {"bonus": _own(deck, state, seat, deck[kid])} for kid in player.kids]
    subtotals = {
        "treats": worth(player.treats, player.craving),
        "street": sum(kid["bonus"] for kid in street),
        "kids": sum(kid["points"] + kid["bonus"] for kid in kids),
    }
    return {
        "treats": treats,
        "street": street,
        "kids": kids,
        "subtotals": subtotals,
        "total": sum(subtotals.values()),
        "tie_break": [count for treat, count in counts.items() if treat != JUNK],
    }


def _own(deck: Deck, state: State, seat: int, kid: Kid) -> int:
    ability = kid.ability
    return _bonus(deck, state, seat, ability, None) if ability and ability.where == "stash" else 0


def _bonus(deck: Deck, state: State, seat: int, ability: Ability, here: Place | None) -> int:
    counts = [_count(deck, state, s, ability.thing, here) for s in range(len(state.players))]
    mine = counts[seat]
    times = {"per": mine, "most": 0 < mine == max(counts), "none": mine == 0}
    return (ability.amount or 0) * times[ability.effect]


def _count(deck: Deck, state: State, seat: int, thing: str | None, here: Place | None) -> int:
    player = state.players[seat]
    if thing in ("ghost", "ghost here"):
        places = state.street if thing == "ghost" else (here,)
        return sum(ghost.seat == seat for place in places if place for ghost in place.ghosts)
    if thing == "candy":
        return sum(treat in CANDIES for treat in player.treats)
    if thing == "kind of candy":
        return sum(candy in player.treats for candy in CANDIES)
    if thing in TREATS:
        return player.treats.count(thing)
    return sum(thing in ("kid", f"{deck[kid].kind} kid") for kid in player.kids)
