"""Whether a seat's page costs more late in a match, or after much talk."""

from collections.abc import Iterator
from functools import partial
from time import process_time

from flask.testing import FlaskClient

from bench.speed.figures import Failed, Figure, Unavailable, interleaved, skipped
from bench.speed.local import DATABASES
from bench.speed.scripts import Script, duels, whole_match
from service.web.app import WebConfig, create_app
from tests.support.talk import add_talk
from tests.support.world import World

_TALK = 2000
_NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")


def late_pages(quick: bool) -> Iterator[Figure | str]:
    """CPU time in one thread for the page of the seat that must move, without PostgreSQL's own.

    Early is once every seat has moved, and late is a move for each seat before the script's end.
    The talk has all come since the last move, and is on top of the late match.
    """
    scripts = {"GHOUL!": duels(1)[0], "Candy for six": whole_match("candy", 6, "speed")}
    for database, new_worlds in DATABASES.items():
        try:
            with new_worlds() as new_world, new_world() as world:
                for game, script in scripts.items():
                    yield from _compare(f"{game}, {database}", world, script, 3 if quick else 21)
        except Unavailable as why:
            yield skipped(database, why)


def _compare(what: str, world: World, script: Script, rounds: int) -> Iterator[Figure]:
    client = create_app(world.site, WebConfig()).test_client()
    late = len(script.turns) - script.players
    paths = {
        "early": _page_after(world, script, script.players),
        "late": _page_after(world, script, late),
        f"with {_TALK:,} lines of talk": _page_after(world, script, late, _TALK),
    }
    sides = {when: partial(_milliseconds, client, path) for when, path in paths.items()}
    interleaved(sides, 2)
    times = interleaved(sides, rounds)
    early = times.pop("early")
    for when, spent in times.items():
        yield Figure(f"A seat's page {when}: {what}", spent, "ms", "early", early)


def _page_after(world: World, script: Script, turns: int, talk: int = 0) -> str:
    match = world.start(script.game, _NAMES[: script.players], seed=script.seed)
    for turn in script.turns[:turns]:
        world.command(match, _NAMES[turn.seat], "move", turn.move, prompt=turn.prompt)
    reader = script.turns[turns].seat
    add_talk(world, match, _NAMES[reader - 1 if reader else 1], talk)
    return f"/s/{world.token(match, _NAMES[reader])}"


def _milliseconds(client: FlaskClient, path: str) -> float:
    start = process_time()
    if client.get(path).status_code != 200:
        raise Failed("A seat's page did not load.")
    return 1000 * (process_time() - start)
