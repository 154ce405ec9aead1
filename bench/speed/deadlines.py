"""A real `ghostpost serve` when thousands of deadlines fall due in the same second."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from itertools import chain, cycle
from statistics import median
from time import perf_counter, sleep

from sqlalchemy import ColumnElement
from sqlmodel import col, func, select, update

from bench.speed.cloning import multiply
from bench.speed.drivers import ApiPlayer
from bench.speed.figures import Failed, Figure, interleaved
from bench.speed.scripts import duels
from bench.speed.sites import Embedded, embedded
from bench.speed.smtp import PATIENCE_SECONDS
from service.runtime.downtime import SWEEP
from service.runtime.site import real_time
from service.store import Heartbeat, LogEntry, OutboxRow, Seat, Store
from tests.support.needs import eventually

_BETWEEN_MOVES_SECONDS = 0.25


@dataclass(frozen=True)
class Flood:
    seconds: float
    peak_mb: float
    human_ms: list[float]


def all_at_once(quick: bool) -> Iterator[Figure]:
    """Each deadline is a GHOUL! match's: the stand-in moves, and the other player is mailed.

    Timed from the first stand-in's mail to the last, each time on a fresh `serve`, while a human
    moves by API four times a second.
    """
    few, many, rounds = (40, 400, 1) if quick else (1000, 10_000, 3)
    small, large = interleaved({n: partial(_flood, n) for n in (few, many)}, rounds).values()
    what, beside = f"{many:,} deadlines at once", f"{few:,}"
    own, theirs = ([each.seconds for each in side] for side in (large, small))
    yield Figure(f"{what}: time", own, "s", beside, theirs)
    own, theirs = ([each.peak_mb for each in side] for side in (large, small))
    yield Figure(f"{what}: peak memory", own, "MB", beside, theirs)
    moves = list(chain(*(each.human_ms for each in large)))
    yield Figure(f"{what}: a human's move meanwhile, median", [median(moves)], "ms")
    yield Figure(f"{what}: a human's slowest move meanwhile", [max(moves)], "ms")


def _flood(deadlines: int) -> Flood:
    with embedded() as site, closing(Store(site.store_url)) as store:
        site.open_by_mail(duels(1)[0])
        eventually(lambda: not _count(store, OutboxRow, col(OutboxRow.due_at).is_not(None)))
        multiply(store, deadlines)
        _make_overdue(store)
        flood = _watch(site, deadlines)
        if (made := _count(store, LogEntry, col(LogEntry.made_by) == "stand-in")) != deadlines:
            raise Failed(f"Stand-ins made {made} moves for {deadlines} deadlines.")
    return flood


def _watch(site: Embedded, deadlines: int) -> Flood:
    sink, moves = site.sink, _human_moves(site)
    # The clock starts with the work, since the wait for a sweep would flatter the ratio.
    eventually(lambda: sink.counts["turn"] > 1, "the first stand-in")
    start, memory = perf_counter(), []
    human_ms: list[float] = []
    while not human_ms or sink.counts["turn"] <= deadlines:
        human_ms.append(next(moves))
        memory.append(site.resident_mb())
        sleep(_BETWEEN_MOVES_SECONDS)
        if perf_counter() - sink.last_arrival > PATIENCE_SECONDS:
            raise Failed(f"The deadlines have stalled. The relay has had {dict(sink.counts)}.")
    return Flood(sink.last_arrival - start, max(memory), human_ms)


def _human_moves(site: Embedded) -> Iterator[float]:
    with closing(ApiPlayer(site)) as player:
        for script in cycle(duels(1)):
            match = site.open_by_api(script)
            for turn in script.turns:
                start = perf_counter()
                player.move(match, turn)
                yield (perf_counter() - start) * 1000


def _make_overdue(store: Store) -> None:
    """Set the clocks back a week, with no downtime since then for the site to give back."""
    now = real_time()
    with store.write() as session:
        downtime = session.get_one(Heartbeat, SWEEP).downtime
        running = update(Seat).where(col(Seat.clock_from).is_not(None))
        week_ago = now - timedelta(days=7)
        session.exec(running.values(clock_from=week_ago, due_at=now, downtime_before=downtime))


def _count(store: Store, table: type, condition: ColumnElement[bool]) -> int:
    with store.read() as session:
        return session.exec(select(func.count()).select_from(table).where(condition)).one()
