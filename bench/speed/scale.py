"""Whether a turn, a sweep and a page cost the same in a large store as in a small one."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from statistics import median
from time import perf_counter

from bench.speed.cloning import multiply
from bench.speed.figures import Failed, Figure, interleaved
from bench.speed.lineup import Lineup
from bench.speed.local import DATABASES, LocalMatch, NewWorld, forget_raw_mail
from bench.speed.scripts import TURNS, duels
from bench.speed.sites import new_addresses
from service.players.sign_in import mail_sign_in_link
from service.web.app import WebConfig, create_app
from tests.support.world import World

Probe = Callable[[], float]
"""Does a thing once, and returns the milliseconds that it took."""

_FEW = 1000
_MY_MATCHES = 10
_TURNS_PLAYED = 2


def many_matches(quick: bool) -> Iterator[Figure | str]:
    """In one thread, by the clock on the wall, the two stores taking turns call by call.

    The stores are filled with copies of a real match, two turns in. The page lists ten matches.
    """
    many, rounds, calls = (5000, 3, 4) if quick else (100_000, 5, TURNS)
    with Lineup() as lineup:
        for database, new_world in lineup.start(DATABASES).items():
            yield from _compare(database, new_world, many, rounds, calls)
    yield from lineup.absent


def _compare(
    database: str, new_world: NewWorld, many: int, rounds: int, calls: int
) -> Iterator[Figure]:
    with ExitStack() as worlds:
        small, large = (_filled(worlds.enter_context(new_world()), size) for size in (_FEW, many))
        probes = {"A turn": _turn, "A sweep with nothing due": _sweep, "The my-matches page": _page}
        for what, probe in probes.items():
            sides = {_FEW: probe(small), many: probe(large)}
            _, *found = (interleaved(sides, calls) for _ in range(1 + rounds))  # the first warms up
            few, own = ([median(each[size]) for each in found] for size in sides)
            label = f"{what}, {many:,} open matches, {database}"
            yield Figure(label, own, "ms", f"{_FEW:,}", few)


def _filled(world: World, size: int) -> World:
    [script] = duels(1, _TURNS_PLAYED)
    match = LocalMatch(world, script)
    for turn in script.turns:
        match.play(turn)
    forget_raw_mail(world)
    multiply(world.site.store, size)
    return world


def _turn(world: World) -> Probe:
    [script] = duels(1)

    def times() -> Iterator[float]:
        while True:
            yield from map(LocalMatch(world, script).play, script.turns)

    return times().__next__


def _sweep(world: World) -> Probe:
    def sweep() -> float:
        start = perf_counter()
        if world.sweep():
            raise Failed("Something was due.")
        return (perf_counter() - start) * 1000

    return sweep


def _page(world: World) -> Probe:
    me, *friends = new_addresses(1 + _MY_MATCHES)
    for friend, script in zip(friends, duels(_MY_MATCHES, 1), strict=True):
        LocalMatch(world, script, [me, friend]).play(script.turns[0])
    mail_sign_in_link(world.site, me)
    [link] = world.run()
    browser = create_app(world.site, WebConfig()).test_client()
    browser.post(f"/in/{link.shown.sign_in_token}")

    def fetch() -> float:
        start = perf_counter()
        page = browser.get("/me")
        spent = perf_counter() - start
        if page.text.count('href="/s/') < _MY_MATCHES:
            raise Failed(f"The my-matches page ({page.status}) does not list the matches.")
        return spent * 1000

    return fetch
