"""Durable moves by API, beside boardgame.io on PostgreSQL."""

import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bench.speed.drivers import moves_per_second
from bench.speed.figures import Failed, Figure, Unavailable, in_turn, interleaved
from bench.speed.lineup import SHAPES, Lineup
from bench.speed.scripts import TURNS, Script, batches, duels
from bench.speed.sites import postgres, program
from tests.support.needs import free_port

Rate = Callable[[Sequence[Script], int], float]
"""Plays the matches, so many at once, and returns the moves a second."""

_PEER = "boardgame.io"
_FOLDER = Path(__file__).parent / "peer"


def throughput(quick: bool) -> Iterator[Figure | str]:
    """GHOUL! between players who take no mail, beside a game that only counts its moves.

    A Ghostpost move is one POST, answered once the ruling is on disk. The other player knows the
    script and does not fetch the position, which boardgame.io pushes to its clients.
    """
    turns, rounds = (4, 2) if quick else (TURNS, 11)
    loads = {1: batches(rounds, 4, turns), 16: batches(rounds, 16, turns)}
    with Lineup() as lineup:
        sites = lineup.start(SHAPES)
        sides: dict[str, Rate] = {name: partial(moves_per_second, sites[name]) for name in sites}
        for rate in sides.values():
            rate(duels(16, 2), 16)
        sides |= lineup.start({_PEER: _boardgame_io})
        runs = {
            (name, at_once): in_turn(partial(rate, at_once=at_once), work)
            for at_once, work in loads.items()
            for name, rate in sides.items()
        }
        rates = interleaved(runs, rounds)
    yield from lineup.absent
    for at_once in loads:
        theirs = rates.get((_PEER, at_once), [])
        for name in sites:
            what = f"Durable moves by API, {at_once} at once, {name}"
            yield Figure(what, rates[name, at_once], "a second", _PEER, theirs)


@contextmanager
def _boardgame_io() -> Iterator[Rate]:
    _install()
    with postgres() as server:
        place = free_port(), server.new_database()
        with (
            program("node", _FOLDER / "server.js", *place),
            program("node", _FOLDER / "players.js", *place) as players,
        ):

            def rate(scripts: Sequence[Script], at_once: int) -> float:
                assert players.stdin
                assert players.stdout
                print(len(scripts), len(scripts[0].turns), at_once, file=players.stdin, flush=True)
                if not (answer := players.stdout.readline()):
                    raise Failed("The players of boardgame.io have died.")
                return float(answer)

            rate(duels(16), 16)  # longer than our own warm-up, since Node compiles as it goes
            yield rate


def _install() -> None:
    if not (shutil.which("node") and shutil.which("npm")):
        raise Unavailable("Node.js and npm are not installed")
    if subprocess.run(["npm", "ls"], cwd=_FOLDER, capture_output=True).returncode == 0:
        return
    options = "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"
    if subprocess.run(["npm", "install", *options], cwd=_FOLDER, capture_output=True).returncode:
        raise Unavailable("`npm install` fails in bench/speed/peer")
