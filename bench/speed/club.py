"""What a club's page costs when the club is as large as it may be."""

from collections.abc import Iterator
from time import perf_counter

from bench.speed.figures import Failed, Figure
from bench.speed.lineup import Lineup
from bench.speed.local import DATABASES
from service.web.app import WebConfig, create_app
from tests.support.clubs import TheClub

_ROUNDS_PLAYED = 2


def large_club(quick: bool) -> Iterator[Figure | str]:
    """By the clock on the wall, in the third round of a season of two-player tables."""
    size, calls = (20, 3) if quick else (200, 21)
    with Lineup() as lineup:
        for database, new_world in lineup.start(DATABASES).items():
            with new_world() as world:
                club = TheClub(world, size)
                club.begin(f"ghoul rounds={_ROUNDS_PLAYED + 1} at-once=1")
                for _ in range(_ROUNDS_PLAYED):
                    for match in club.playing:
                        club.lose(match, club.names(match)[0])
                for reader, name in (("member", "Ada"), ("organiser", "Olga")):
                    what = f"The {reader}'s page of a club of {size}, {database}"
                    yield Figure(what, _page_times(club, name, calls), "ms")
    yield from lineup.absent


def _page_times(club: TheClub, name: str, calls: int) -> list[float]:
    browser, path = create_app(club.world.site, WebConfig()).test_client(), club.path(name)
    times = []
    for _ in range(1 + calls):
        start = perf_counter()
        if (status := browser.get(path).status_code) != 200:
            raise Failed(f"The club's page answered {status}.")
        times.append((perf_counter() - start) * 1000)
    return times[1:]  # the first compiles the templates
