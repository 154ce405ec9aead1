"""What `ghostpost serve` takes while nothing happens, when new and after long use."""

from collections.abc import Iterator
from math import ceil
from time import sleep

import psutil

from bench.speed.drivers import turns_per_second
from bench.speed.figures import Figure
from bench.speed.mail import AT_ONCE
from bench.speed.scripts import TURNS, batches
from bench.speed.sites import Embedded, embedded

_SPELLS = 3


def at_rest(quick: bool) -> Iterator[Figure]:
    """The turns are by mail, 16 matches at once, and no two matches are alike.

    Growth is measured from a fifth of the way, when caches and threads are full.
    """
    wanted, turns, seconds = (160, 2, 1) if quick else (1600, TURNS, 4)
    batch = AT_ONCE * turns
    with embedded() as site:
        yield from _resting(site, "when new", seconds)
        memory = []
        for scripts in batches(ceil(wanted / batch), AT_ONCE, turns):
            turns_per_second(site, scripts)
            memory.append(site.resident_mb())
        after = f"after {len(memory) * batch:,} turns"
        yield from _resting(site, after, seconds)
    warm = len(memory) // 5
    earlier = f"after {warm * batch:,}"
    yield Figure(f"Growth {after}", memory[-1:], "MB", earlier, [memory[warm - 1]])


def _resting(site: Embedded, when: str, seconds: float) -> Iterator[Figure]:
    sleep(2)  # the first sweep, or the last mail's bookkeeping
    shares = [_percent_of_a_core(site.process, seconds) for _ in range(_SPELLS)]
    yield Figure(f"Idle `serve` {when}: memory", [site.resident_mb()], "MB")
    yield Figure(f"Idle `serve` {when}: CPU", shares, "% of a core")


def _percent_of_a_core(process: psutil.Process, seconds: float) -> float:
    process.cpu_percent()
    sleep(seconds)
    return process.cpu_percent()
