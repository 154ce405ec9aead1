"""A GHOUL! self-play turn, beside the plain generator of the tests."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from time import process_time

from bench.speed.figures import Figure, in_turn, interleaved
from engine import GAMES, Match, Setup, selfplay
from engine.record import positions
from engine.selfplay import random_move
from tests.engine.ghoul.plain import plain_moves

_PLAIN = "plain generator"


def self_play(quick: bool) -> Iterator[Figure]:
    """By CPU time. A turn lists every legal move with its points, and plays one at random.

    A round is one match.
    """
    matches = [_turns(number) for number in range(2 if quick else 61)]
    ways = (_turn, _plain_turn, _listing, _plain_listing)
    sides = {way: in_turn(partial(_per_second, way), matches) for way in ways}
    turns, plain_turns, listings, plain = interleaved(sides, len(matches)).values()
    yield Figure("GHOUL! self-play turns", turns, "a second", _PLAIN, plain_turns)
    yield Figure("Their lists of moves alone", listings, "a second", _PLAIN, plain)


def _turns(number: int) -> list[Match]:
    """Every position of a self-play match, but for the opening and the end."""
    _, record = selfplay(GAMES["ghoul"](Setup(2, f"movegen:{number}")))
    return list(positions(record))[1:-1]


def _per_second(work: Callable[[Match], object], sample: Sequence[Match]) -> float:
    start = process_time()
    for match in sample:
        work(match)
    return len(sample) / (process_time() - start)


def _turn(match: Match) -> object:
    seat = match.waiting[0]
    return match.play(seat, random_move(match, seat))


def _plain_turn(match: Match) -> object:
    moves = list(plain_moves(match.view(None)))
    return match.play(match.waiting[0], Random(0).choice(moves))


def _listing(match: Match) -> object:
    return match.moves(match.waiting[0])


def _plain_listing(match: Match) -> object:
    return plain_moves(match.view(None))
