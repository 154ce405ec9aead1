"""A whole store as gzipped JSON lines, which either database can write and either can read.

The first line names the format and the schema. Then each table has a line that names its columns
and a list for each row. The last line counts the rows. Tables are found by reflection, never
through today's models, so that a store or a backup of an older schema is handled like any other.
"""

import gzip
import json
import os
import tempfile
import zlib
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any

from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import (
    JSON,
    Column,
    Connection,
    DateTime,
    LargeBinary,
    MetaData,
    Table,
    create_engine,
    func,
    inspect,
    select,
)
from sqlalchemy.exc import ProgrammingError, StatementError
from sqlmodel import Session

from service.store import schema
from service.store.columns import Moment
from service.store.database import Store, lock
from service.store.outages import OUTAGES

FORMAT = 1

_MARK = "ghostpost backup"
_BATCH = 200
_BATCH_CHARACTERS = 4_000_000
# The largest row is a mail of 25 MB, in Base64.
LONGEST_LINE = 64 * 2**20
# A value takes some 60 bytes of memory, so a longest line of tiny ones would take gigabytes.
_MOST_VALUES = 2_000_000
# A site that has only been started has rows in these, and still nothing to lose.
_HOUSEKEEPING = ("fact", "pulse", "pause", "tally")
_MISFITS = (
    *(ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError),
    *(CommandError, StatementError),
)


class BackupError(Exception):
    """The message says why, for the host. Nothing has been changed."""


def back_up(store: Store, path: Path, now: datetime) -> int:
    """Write one snapshot, and say how many rows it has. `path` is never left half written."""
    with store.read() as session:
        connection = session.connection()
        revision = _revision_of(connection)
        if revision is None:
            raise BackupError("There is no store here to back up.")
        head = {_MARK: FORMAT, "schema": revision, "release": version("ghostpost"), "made": now}
        rows = 0
        with _replacing(path) as file, gzip.open(file, "wt", 6, encoding="ascii") as lines:
            print(json.dumps(head, default=_as_text), file=lines)
            for table in _tables(connection, revision).values():
                for line in _lines_of(connection, table):
                    rows += isinstance(line, list)
                    print(json.dumps(line, default=_as_text), file=lines)
            print(json.dumps({"rows": rows}), file=lines)
    return rows


def restore(session: Session, path: Path) -> datetime:
    """Fill an empty store within the caller's transaction, and say when the backup was made."""
    lock(session, "migrate")
    connection = session.connection()
    try:
        with gzip.open(path, "rt", encoding="ascii") as file:
            lines = _read_lines(file)
            head = _checked_head(next(lines, None))
            _clear(connection)
            schema.upgrade(connection, head["schema"])
            _load(connection, _tables(connection, head["schema"]), lines)
        made = datetime.fromisoformat(head["made"])
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BackupError(f"The file is cut short, damaged or no backup: {error}.") from None
    except (*OUTAGES, ProgrammingError):  # the store's own, such as a right that is missing
        raise
    except _MISFITS:
        raise BackupError("The file is damaged or no backup: its lines do not fit.") from None
    schema.upgrade(connection, schema.HEAD)
    return made


def _read_lines(file: IO[str]) -> Iterator[Any]:
    for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), ""), start=1):
        if len(line) > LONGEST_LINE or sum(map(line.count, ",[")) > _MOST_VALUES:
            raise BackupError(
                f"The file is damaged or no backup: line {number} is past the limit of "
                f"{LONGEST_LINE >> 20} MB or {_MOST_VALUES:,} values."
            )
        yield json.loads(line)


def _lines_of(connection: Connection, table: Table) -> Iterator[Any]:
    yield {"table": table.name, "columns": table.columns.keys()}
    in_order = select(table).order_by(*table.primary_key).execution_options(yield_per=_BATCH)
    yield from map(list, connection.execute(in_order))


def _as_text(value: datetime | bytes) -> str:
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    return b64encode(value).decode()


def _reader(column: Column[Any]) -> Callable[[Any], Any]:
    if isinstance(column.type, Moment):
        return lambda text: text and datetime.fromisoformat(text)
    if isinstance(column.type, LargeBinary):
        return lambda text: None if text is None else b64decode(text)
    return lambda value: value


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, which takes the place of `path` once it is on disk."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def _checked_head(head: Any) -> dict[str, Any]:
    if not isinstance(head, dict) or _MARK not in head:
        raise BackupError("The file is not a backup of Ghostpost.")
    if head[_MARK] > FORMAT or head["schema"] > schema.HEAD:
        raise BackupError(
            f"The backup was made by a newer Ghostpost ({head['release']:.40}). Upgrade first."
        )
    return head


def _clear(connection: Connection) -> None:
    """Drop the tables of a store that was made but never used, since they may be too new."""
    revision = _revision_of(connection)
    if revision is None:
        return
    tables = _tables(connection, revision)
    for name, table in tables.items():
        if name not in _HOUSEKEEPING and connection.execute(select(table).limit(1)).first():
            raise BackupError("The store is not empty. Restore into a new folder or database.")
    for table in reversed(tables.values()):
        table.drop(connection)
    connection.exec_driver_sql("DROP TABLE alembic_version")


def _load(connection: Connection, tables: dict[str, Table], lines: Iterator[Any]) -> None:
    loaded, last = 0, {}
    for are_rows, run in groupby(lines, key=lambda line: isinstance(line, list)):
        if not are_rows:
            (last,) = deque(run, maxlen=1)  # the others name tables that have no rows
            continue
        table = tables[last["table"]]
        readers = {name: _reader(table.columns[name]) for name in last["columns"]}
        while batch := [_row(readers, values) for values in _next_batch(run)]:
            try:
                connection.execute(table.insert(), batch)
            except ProgrammingError as error:  # the table is ours, so a value is of the wrong type
                raise TypeError from error
            loaded += len(batch)
        _continue_numbering(connection, table)
    if last != {"rows": loaded}:
        raise BackupError("The file is cut short: some of its rows are missing.")


def _next_batch(rows: Iterator[list[Any]]) -> Iterator[list[Any]]:
    """Cut short where the rows are large, since it is held in memory."""
    size = 0
    for values in islice(rows, _BATCH):
        yield values
        if (size := size + sum(len(str(value)) for value in values)) > _BATCH_CHARACTERS:
            return


def _row(readers: dict[str, Callable[[Any], Any]], values: list[Any]) -> dict[str, Any]:
    return {name: read(value) for (name, read), value in zip(readers.items(), values, strict=True)}


def _continue_numbering(connection: Connection, table: Table) -> None:
    if connection.dialect.name == "postgresql" and table.autoincrement_column is not None:
        column = table.autoincrement_column
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))


def _revision_of(connection: Connection) -> str | None:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision and revision > schema.HEAD:
        raise BackupError("The store is newer than this Ghostpost. Upgrade Ghostpost first.")
    return revision


def _tables(connection: Connection, revision: str) -> dict[str, Table]:
    """Ours alone, whatever else the database holds, each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection, only=_table_names(revision))
    for table in metadata.tables.values():
        for column in table.columns:
            if isinstance(column.type, DateTime):
                column.type = Moment()
            elif isinstance(column.type, JSON):
                column.type = JSON(none_as_null=True)
    return {table.name: table for table in metadata.sorted_tables}


def _table_names(revision: str) -> list[str]:
    scratch = create_engine("sqlite://")
    with scratch.begin() as connection:
        schema.upgrade(connection, revision)
        names = inspect(connection).get_table_names()
    scratch.dispose()
    return [name for name in names if name != "alembic_version"]
