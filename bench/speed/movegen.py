"""A GHOUL! self-play turn, beside the plain generator of the tests."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import process_time

from bench.speed.figures import Figure, Target, interleaved
from engine import GAMES, Match, Setup, selfplay
from engine.record import positions
from engine.selfplay import random_move
from tests.engine.ghoul.plain import plain_moves


def self_play(quick: bool) -> Iterator[Figure]:
    """By CPU time. A turn lists every legal move and plays one; the plain generator only lists."""
    matches, rounds = (1, 2) if quick else (5, 9)
    sample = _turns(matches)
    ways = {way: partial(_per_second, way, sample) for way in (_turn, _plain_listing, _listing)}
    turns, plain, listings = interleaved(ways, rounds).values()
    target = Target(20, is_floor=True)
    yield Figure("GHOUL! self-play turns", turns, "a second", target, "plain generator", plain)
    yield Figure("Their lists of moves alone", listings, "a second", None, "plain generator", plain)


def _turns(matches: int) -> list[Match]:
    """Every position of some self-play matches, but for the openings and the ends."""
    games = (GAMES["ghoul"](Setup(2, f"movegen:{number}")) for number in range(matches))
    return [match for game in games for match in list(positions(selfplay(game)[1]))[1:-1]]


def _per_second(work: Callable[[Match], object], sample: Sequence[Match]) -> float:
    start = process_time()
    for match in sample:
        work(match)
    return len(sample) / (process_time() - start)


def _turn(match: Match) -> object:
    seat = match.waiting[0]
    return match.play(seat, random_move(match, seat))


def _listing(match: Match) -> object:
    return match.moves(match.waiting[0])


def _plain_listing(match: Match) -> object:
    return plain_moves(match.view(None))
