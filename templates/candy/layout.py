"""Sums and orderings for Candy's templates. The wording is all in the templates."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import combinations
from typing import Any

Json = Mapping[str, Any]

JUNK_VALUE = -1
SIGNS = {"blue": "●", "purple": "⇔", "yellow": "▲", "final": "★", None: "○"}
COSTUMES = (
    "witch",
    "cat",
    "pumpkin",
    "robot",
    "crown",
    "horns",
    "pirate",
    "rabbit",
    "mummy",
    "bee",
)
CLOTHS = 6
SKINS = 4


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
    return dict(sorted(craving.items(), key=lambda item: -item[1])) | {"junk": JUNK_VALUE}


def worth(treats: Iterable[str], craving: Mapping[str, int]) -> int:
    return sum(craving.get(treat, JUNK_VALUE) for treat in treats)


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


def tempting(street: Iterable[Json | None]) -> list[int]:
    """The places to use in examples: those that a plan can still reach, the richest first."""
    kids = sorted(filter(None, street), key=lambda kid: (kid["changed"], -kid["gain"]))
    return [kid["place"] for kid in kids]


def borrowed_traits(kid: Json) -> list[str]:
    """What the neighbours do to a kid, apart from changing the courage that is shown anyway."""
    own = kid["ability"]["effect"] if kid["kind"] == "blue" else None
    return [trait for trait in kid["traits"] if trait not in (own, "courage", "courage-per")]


def ranking(scoring: Sequence[Json], winners: Sequence[int]) -> list[int]:
    def rank(seat: int) -> tuple[object, ...]:
        return seat in winners, scoring[seat]["total"], scoring[seat]["tie_break"]

    return sorted(range(len(scoring)), key=rank, reverse=True)


def looks(kid: Json) -> dict[str, object]:
    """Taken from the name, so that the kids of a host's deck are dressed too."""
    costume, cloth, skin, *_ = sha256(kid["name"].encode()).digest()
    return {
        "costume": COSTUMES[costume % len(COSTUMES)],
        "cloth": cloth % CLOTHS,
        "skin": skin % SKINS,
    }
