"""The rows and bytes that matches take in each database, and what pruning costs."""

from collections.abc import Iterator
from datetime import timedelta
from time import perf_counter
from typing import NamedTuple

from sqlalchemy import func, select, text

from bench.speed.cloning import TABLES, maintain, multiply
from bench.speed.figures import Figure
from bench.speed.lineup import Lineup
from bench.speed.local import DATABASES, LocalMatch, NewWorld, forget_raw_mail
from bench.speed.scripts import TURNS, Script, duels, whole_match
from service.jobs.prune import QUIET_FOR, prune
from service.matches.create import Creator
from service.runtime.site import Job
from service.store import Store
from tests.support.world import World

_SQLITE_BYTES = text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
_POSTGRESQL_BYTES = text("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")
_FINISHED = (
    ("GHOUL! for two by mail", "ghoul", 2, True),
    ("GHOUL! for two on the page", "ghoul", 2, False),
    ("Candy for three by mail", "candy", 3, True),
)


class Footprint(NamedTuple):
    """Of one match: `fresh` bytes while its replies are kept, and `old` bytes after that."""

    rows: float
    fresh: float
    old: float


def footprint(quick: bool) -> Iterator[Figure | str]:
    """Copies of a real two-player GHOUL! match by mail, with their indexes, tightly packed.

    A match counts its two players and opening mails. A turn is the mean of the first twenty.
    """
    copies = 100 if quick else 300
    with Lineup() as lineup:
        for database, new_world in lineup.start(DATABASES).items():
            opened, played = (_measure(new_world, turns, copies) for turns in (0, TURNS))
            turn = Footprint(*((b - a) / TURNS for a, b in zip(opened, played, strict=True)))
            if database == "SQLite":
                yield Figure("Rows of a new match", [opened.rows], "rows")
                yield Figure("Rows of a turn", [turn.rows], "rows")
            yield Figure(f"A new match, {database}", [opened.fresh], "bytes")
            yield Figure(f"A turn while its 12 KB reply is kept, {database}", [turn.fresh], "bytes")
            yield Figure(f"A turn after that, {database}", [turn.old], "bytes")
            for name, game, players, by_mail in _FINISHED:
                script = whole_match(game, players, "storage")
                sizes = _finished(new_world, script, by_mail, copies)
                for age, size in zip(("new", "without replies", "compacted"), sizes, strict=True):
                    label = f"{name}, {len(script.turns)} moves, {age}, {database}"
                    yield Figure(label, [size], "bytes")
    yield from lineup.absent


def pruning(quick: bool) -> Iterator[Figure | str]:
    """One run of the job among matches that were never confirmed: too new, and then all due."""
    with Lineup() as lineup:
        for database, new_world in lineup.start(DATABASES).items():
            many = 10_000 if quick else 100_000
            small, large = (_runs(new_world, size) for size in (1000, many))
            for name, few, lots in zip(("nothing due", "a full batch"), small, large, strict=True):
                label = f"A run with {name} among {many:,} matches, {database}"
                yield Figure(label, lots, "ms", "among 1,000", few)
    yield from lineup.absent


def _runs(new_world: NewWorld, size: int) -> list[list[float]]:
    def timed() -> float:
        start = perf_counter()
        prune(world.site)
        return (perf_counter() - start) * 1000

    with new_world() as world:
        world.start(creator=Creator.ANYONE)
        world.wait(days=15)
        multiply(world.site.store, size)
        early = [timed() for _ in range(5)]
        world.skip_to(world.now + QUIET_FOR)
        return [early, [timed() for _ in range(5)]]


def _finished(new_world: NewWorld, script: Script, by_mail: bool, copies: int) -> list[float]:
    with new_world() as world:
        store = world.site.store
        empty = _packed_bytes(store)
        if by_mail:
            match = LocalMatch(world, script)
            for turn in script.turns:
                match.play(turn)
        else:
            _play_on_the_page(world, script)
        multiply(store, copies)
        sizes = [_packed_bytes(store)]
        forget_raw_mail(world)
        sizes.append(_packed_bytes(store))
        world.skip_to(world.now + QUIET_FOR + timedelta(days=1))
        world(Job.PRUNE)
        world.run()
        sizes.append(_packed_bytes(store))
    return [(size - empty) / copies for size in sizes]


def _play_on_the_page(world: World, script: Script) -> None:
    """The players are still mailed each turn."""
    match = world.start(script.game, seed=script.seed)
    names = [seat.name for seat in world.seats(match)]
    for turn in script.turns:
        world.command(
            match, names[turn.seat], "move", turn.move, prompt=turn.prompt, key=turn.prompt
        )


def _measure(new_world: NewWorld, turns: int, copies: int) -> Footprint:
    [script] = duels(1)
    with new_world() as world:
        store = world.site.store
        empty = _packed_bytes(store)
        match = LocalMatch(world, script)
        for turn in script.turns[:turns]:
            match.play(turn)
        rows = sum(world.rows(select(func.count()).select_from(table))[0][0] for table in TABLES)
        multiply(store, copies)
        fresh = _packed_bytes(store)
        forget_raw_mail(world)
        old = _packed_bytes(store)
    return Footprint(rows, (fresh - empty) / copies, (old - empty) / copies)


def _packed_bytes(store: Store) -> float:
    names = ", ".join(f'"{table.name}"' for table in TABLES)
    maintain(store, "VACUUM" if store.embedded else f"VACUUM FULL {names}")
    with store.engine.connect() as connection:
        return float(connection.scalar(_SQLITE_BYTES if store.embedded else _POSTGRESQL_BYTES))
