"""The rows and bytes that a match and a turn add to each database."""

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import func, select, text

from bench.speed.cloning import TABLES, maintain, multiply
from bench.speed.figures import Figure
from bench.speed.lineup import Lineup
from bench.speed.local import DATABASES, LocalMatch, NewWorld, forget_raw_mail
from bench.speed.scripts import TURNS, duels
from service.store import Store

_SQLITE_BYTES = text("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
_POSTGRESQL_BYTES = text("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")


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
    yield from lineup.absent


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
