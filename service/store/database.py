"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url
from sqlmodel import Session, select

from service.store.outages import reclassify

_LOCK_TIMEOUT_SECONDS = 20
_ABANDONED_SECONDS = 120
# Opened only as needed, and then kept: a connection costs more than a turn.
_KEPT_CONNECTIONS = 15
_RUNS_BEFORE_PREPARING = 5
_BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A machine that vanishes in mid-transaction would hold its match for hours, and every worker that
# came to wait for it.
_TIMEOUTS = (
    f"SET LOCAL lock_timeout = '{_LOCK_TIMEOUT_SECONDS}s'",
    f"SET LOCAL idle_in_transaction_session_timeout = '{_ABANDONED_SECONDS}s'",
)


class Store:
    """Rows stay readable after their session has ended."""

    def __init__(self, url: str | URL) -> None:
        url = make_url(url)
        self.embedded = url.get_backend_name() == "sqlite"
        self.engine = _sqlite(url) if self.embedded else _postgresql(url)
        self._reader = self.engine.execution_options(reads=True)
        self._writers = {
            durable: self.engine.execution_options(writes=True, durable=durable)
            for durable in (True, False)
        }
        # SQLite makes a second writer sleep and poll. Threads queue far faster on a lock.
        self._write_lock: AbstractContextManager[Any] = (
            threading.Lock() if self.embedded else nullcontext()
        )

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A session in which every query sees the same moment. Nothing in it is saved."""
        with Session(self._reader, autoflush=False) as session:
            yield session
            if not self.embedded:  # At a rollback, psycopg forgets its prepared statements.
                session.expunge_all()  # or the commit would save the rows, and expire them
                session.commit()

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Session]:
        """A transaction that is on disk when the block ends.

        One that need not be `durable` does not wait for the disk. It outlives any crash of ours,
        but a power cut may undo it, whole, until the next durable one has ended.
        """
        with self._write_lock, Session(self._writers[durable], expire_on_commit=False) as session:
            yield session
            session.commit()

    def close(self) -> None:
        """Also the thing to do before a fork: the store connects again when it is next used."""
        self.engine.dispose()


def lock(session: Session, name: str) -> None:
    """Hold a name until the transaction ends, where there is no row to lock yet."""
    if session.get_bind().dialect.name == "postgresql":  # SQLite has one writer at a time anyway
        session.exec(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))


def _sqlite(url: URL) -> Engine:
    engine = create_engine(
        url,
        connect_args={"timeout": _LOCK_TIMEOUT_SECONDS},
        pool_size=_KEPT_CONNECTIONS,
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        # The driver would begin a transaction only at its first write. `begin` does it instead.
        connection.isolation_level = None
        for pragma in ("journal_mode = WAL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        options = connection.get_execution_options()
        if options.get("writes"):
            synchronous = "FULL" if options["durable"] else "NORMAL"
            connection.exec_driver_sql(f"PRAGMA synchronous = {synchronous}")
            # A deferred transaction could read, lose the race to write, and fail.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        elif options.get("isolation_level") != "AUTOCOMMIT":
            connection.exec_driver_sql("BEGIN")

    return engine


def _postgresql(url: URL) -> Engine:
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        isolation_level="AUTOCOMMIT",  # `begin` begins instead, in one trip with its settings
        connect_args={
            "connect_timeout": 5,
            "tcp_user_timeout": _LOCK_TIMEOUT_SECONDS * 1000,
            "prepare_threshold": None,
        },
        pool_size=_KEPT_CONNECTIONS,
        max_overflow=0,
        pool_use_lifo=True,
        pool_timeout=_LOCK_TIMEOUT_SECONDS,
        pool_pre_ping=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def allow_prepared_statements(connection: Any, _: object) -> None:
        # Behind PgBouncer, the next transaction may get a server that has prepared nothing.
        # It gives itself away by making up the server's process id.
        [process_id] = connection.execute("SELECT pg_backend_pid()").fetchone()
        if process_id == connection.info.backend_pid:
            connection.prepare_threshold = _RUNS_BEFORE_PREPARING

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        options = connection.get_execution_options()
        if options.get("isolation_level") != "AUTOCOMMIT":
            statements = [_BEGIN_READING if options.get("reads") else "BEGIN", *_TIMEOUTS]
            if not options.get("durable", True):
                statements.append("SET LOCAL synchronous_commit = off")
            connection.exec_driver_sql("; ".join(statements))

    event.listen(engine, "handle_error", reclassify)
    return engine
