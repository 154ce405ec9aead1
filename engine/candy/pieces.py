"""What is in the box, apart from the kids."""

from collections.abc import Iterable, Mapping

ROUNDS = 9
GHOSTS = tuple(range(1, ROUNDS + 1))

CANDIES = ("corn", "licorice", "peppermint", "gummies", "lollipop", "chocolate")
JUNK = "junk"
TREATS = (*CANDIES, JUNK)
BAG = tuple(candy for candy in CANDIES for _ in range(15)) + (JUNK,) * 18

Craving = Mapping[str, int]

# A Latin square, but not the cyclic one, in which neighbouring cards would want much the same.
CRAVINGS: tuple[Craving, ...] = tuple(
    dict(zip(CANDIES, values, strict=True))
    for values in (
        (5, 4, 3, 2, 1, 0),
        (4, 2, 0, 5, 3, 1),
        (3, 0, 4, 1, 5, 2),
        (2, 5, 1, 4, 0, 3),
        (1, 3, 5, 0, 2, 4),
        (0, 1, 2, 3, 4, 5),
    )
)
JUNK_VALUE = -1
LONGEST_STREET = 8


def street_length(players: int) -> int:
    return LONGEST_STREET if players >= 5 else 6


def ghost_sets(players: int) -> int:
    return 2 if players == 2 else 1


def treats_drawn(players: int) -> int:
    return {2: 6, 3: 4}.get(players, 3)


def treats_kept(players: int) -> int:
    return 3 if players == 2 else 2


def worth(treats: Iterable[str], craving: Craving) -> int:
    return sum(craving.get(treat, JUNK_VALUE) for treat in treats)


def in_order(treats: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(treats, key=TREATS.index))


def without(treats: Iterable[str], gone: Iterable[str]) -> tuple[str, ...]:
    left = list(treats)
    for treat in gone:
        left.remove(treat)
    return tuple(left)
