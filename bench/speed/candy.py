"""Whether a late turn of a six-player Candy match costs more than an early one."""

from collections.abc import Callable, Iterator
from operator import itemgetter
from time import process_time

from bench.speed.figures import Figure
from bench.speed.local import LocalMatch, sqlite_world
from bench.speed.scripts import whole_match
from tests.support.world import World

_PLAYERS = 6


def late_turns(quick: bool) -> Iterator[Figure]:
    """CPU time in one thread on SQLite, from the reply to the last mail. One figure a match.

    Rounds are alike: six seals, five receipts and six reveals or results.
    """
    with sqlite_world() as world:
        _warm_up, *matches = (_time_match(world, seed) for seed in range(3 if quick else 16))
    parts: dict[str, Callable[[list[float]], float]] = {
        "the last round": sum,
        "its third seal": itemgetter(2),
        "its sixth seal, which reveals": itemgetter(_PLAYERS - 1),
    }
    for what, part in parts.items():
        first, last = ([part(seals[n]) for seals in matches] for n in (0, -1))
        yield Figure(f"Candy: {what}", last, "ms", "first round", first)


def _time_match(world: World, seed: int) -> list[list[float]]:
    """The times of the seals, round by round."""
    script = whole_match("candy", _PLAYERS, f"speed:{seed}")
    match = LocalMatch(world, script)
    times = [match.play(turn, process_time) for turn in script.turns]
    seals: dict[str, list[float]] = {}
    for turn, spent in zip(script.turns, times, strict=True):
        if turn.move.startswith("ghost"):
            seals.setdefault(turn.prompt, []).append(spent)
    return list(seals.values())
