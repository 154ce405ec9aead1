"""The row of the table that bench/movegen.py measures."""

from collections.abc import Iterator
from functools import partial

from bench.movegen import milliseconds_each, plain_listing, turns, whole_turn
from bench.speed.figures import Figure, Target, interleaved


def self_play(quick: bool) -> Iterator[Figure]:
    """By CPU time. A turn lists every legal move and plays one; the plain generator only lists."""
    matches, rounds = (1, 2) if quick else (5, 5)
    sample = turns(matches)
    ways = {way: partial(milliseconds_each, way, sample) for way in (whole_turn, plain_listing)}
    ours, plain = ([1000 / ms for ms in times] for times in interleaved(ways, rounds).values())
    target = Target(20, is_floor=True)
    yield Figure("GHOUL! self-play turns", ours, "a second", target, "plain generator", plain)
