"""Sums and orderings for Candy's templates. The wording is all in the templates."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from engine import Event, Json
from engine.candy.pieces import JUNK, JUNK_VALUE, worth
from engine.candy.pieces import TREATS as TREATS
from templates.games.candy.costumes import looks as looks
from templates.games.candy.example import example as example
from templates.games.candy.name_tags import name_tags as name_tags

SIGNS = {"blue": "●", "purple": "⇔", "yellow": "▲", "final": "★", None: "○"}

# For the macros that a position calls dozens of times with the same few values.
remembered = lru_cache(maxsize=1024)


def number(value: int) -> str:
    return str(value).replace("-", "−")


def signed(value: int) -> str:
    return f"+{value}" if value > 0 else number(value)


def each(macro: Callable[..., str], items: Iterable[object], *more: object) -> list[str]:
    """Jinja has no comprehensions, and its `map` takes no macro."""
    return [macro(item, *more).strip() for item in items]


def tally(treats: Iterable[str]) -> list[tuple[str, int]]:
    """Portions: each kind of treat with its count."""
    return list(Counter(treats).items())


def values(craving: Mapping[str, int]) -> dict[str, int]:
    """What each treat is worth, the most craved first."""
    return dict(sorted(craving.items(), key=lambda item: -item[1])) | {JUNK: JUNK_VALUE}


def keeps(view: Json) -> list[tuple[str, ...]]:
    """Every choice of starting treats, the best first."""
    picks = dict.fromkeys(combinations(view["drawn"], view["keep"]))
    return sorted(picks, key=lambda treats: -worth(treats, view["craving"]))


def seals(hands: Sequence[Sequence[int]]) -> list[tuple[int, ...]]:
    """The seals to offer as links, the highest first.

    Two sets make up to 81 pairs, which would bury the mail. So each ghost is paired with the one
    of the same rank in the other set, and with the one of the opposite rank.
    """
    if len(hands) == 1:
        return [(value,) for value in sorted(hands[0], reverse=True)]
    first, second = map(sorted, hands)
    pairs = {*zip(first, second, strict=True), *zip(first, reversed(second), strict=True)}
    return sorted(pairs, reverse=True)


def sample_seal(hands: Sequence[Sequence[int]]) -> list[int]:
    """For examples: a high ghost and, from a second set, a low one."""
    return [max(hands[0]), *map(min, hands[1:])]


def tempting(street: Iterable[Json | None]) -> list[int]:
    """The places to use in examples: those that a plan can still reach, the richest first."""
    kids = sorted(filter(None, street), key=lambda kid: (kid["changed"], -kid["gain"]))
    return [kid["place"] for kid in kids]


def borrowed_traits(kid: Json) -> list[str]:
    """What the neighbours do to a kid. All that they do to its courage counts as one trait."""
    own = kid["ability"]["effect"] if kid["kind"] == "blue" else None
    traits = [trait for trait in kid["traits"] if trait not in (own, "courage", "courage-per")]
    return traits if kid["courage_now"] == kid["courage"] else ["courage", *traits]


def ranking(scoring: Sequence[Json], winners: Sequence[int]) -> list[int]:
    def rank(seat: int) -> tuple[object, ...]:
        return seat in winners, scoring[seat]["total"], scoring[seat]["tie_break"]

    return sorted(range(len(scoring)), key=rank, reverse=True)


def reveal(view: Json, events: Sequence[Event]) -> list[Json]:
    """The revealed ghosts, each with its `haunt` if the events tell, and its `scares`.

    A scare is the index of the turn that caused it. It is listed with a ghost of whoever got the
    kid, who need not be the player of that turn. The events may begin in the middle of a round, so
    they are matched from the end.
    """
    told: list[tuple[Json, list[int]]] = []
    for event in events:
        if event.kind == "revealed":
            told = []
        elif event.kind == "haunted":
            told.append((event.data, []))
        elif event.kind == "scared" and told:
            told[-1][1].append(event.data["seat"])
    turns = [turn | {"haunt": None, "scares": []} for turn in view["revealed"]]
    landed = [index for index, turn in enumerate(turns) if turn["place"]]
    for index, (haunt, takers) in zip(reversed(landed), reversed(told), strict=False):
        turns[index]["haunt"] = haunt
        for taker in takers:
            nearest_first = [*turns[index::-1], *turns[index:]]
            next(turn for turn in nearest_first if turn["seat"] == taker)["scares"].append(index)
    return turns


def reveal_round(view: Json) -> int:
    """Each reveal takes a ghost from every set, so the hands tell which one was the latest."""
    return int(view["rounds"]) - len(view["hands"][0][0])


def landing(view: Json, place: int, ghost: Json) -> int | None:
    """The turn of the latest reveal on which a ghost came to this place, if it did."""
    turns = [(turn["place"], turn["seat"], turn["value"]) for turn in view["revealed"]]
    sought = (place, ghost["seat"], ghost["value"])
    return turns.index(sought) if sought in turns else None
