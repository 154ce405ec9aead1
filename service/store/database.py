"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, exc, make_url
from sqlmodel import SQLModel

from service.store.outages import reclassify
from service.store.session import Session
from service.store.statements import Query

_PATIENCE_SECONDS = 20
_ABANDONED_SECONDS = 120
# Opened only as needed, and then kept: a connection costs more than a turn.
_KEPT_CONNECTIONS = 15
_ADVISORY_LOCK = "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))"


class Store:
    """Neither driver begins transactions by itself: `read` and `write` say which kind they want."""

    def __init__(self, url: str | URL) -> None:
        url = make_url(url)
        self.embedded = url.get_backend_name() == "sqlite"
        self.engine = _sqlite(url) if self.embedded else _postgresql(url)
        # SQLite makes a second writer sleep and poll. Threads queue far faster on a lock.
        self._writer: AbstractContextManager[Any] = (
            threading.Lock() if self.embedded else nullcontext()
        )

    def ask(self, query: Query, /, **values: Any) -> list[Any]:
        with self.glance() as session:
            return session.fetch(query, **values)

    def glance(self) -> Session:
        """A session for queries that need not agree with each other, which spares a transaction."""
        return Session(self.engine, autoflush=False)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A session in which every query sees the same moment."""
        with self.glance() as session:
            session.send("BEGIN" if self.embedded else "BEGIN ISOLATION LEVEL REPEATABLE READ")
            yield session
            session.send("COMMIT")  # a rollback drops psycopg's prepared statements

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Session]:
        """A transaction that is on disk when the block ends. Rows stay readable after it.

        One that need not be `durable` does not wait for the disk. It outlives any crash of ours,
        but a power cut may undo it, whole, until the next durable one has ended.
        """
        with self._writer, Session(self.engine, autoflush=True) as session:
            if self.embedded:
                session.send(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                # A deferred transaction could read, lose the race to write, and fail.
                session.send("BEGIN IMMEDIATE")
            else:
                session.send("BEGIN" if durable else "BEGIN; SET LOCAL synchronous_commit = off")
            yield session
            session.commit()

    def put(self, model: type[SQLModel], /, **columns: Any) -> int | None:
        """`Session.insert_new`, on disk when this returns. One statement is its own transaction."""
        with self._writer, self.glance() as session:
            if self.embedded:
                session.send("PRAGMA synchronous = FULL")
            return session.insert_new(model, **columns)

    def close(self) -> None:
        """Also the thing to do before a fork: the store connects again when it is next used."""
        self.engine.dispose()


def lock(session: Session, name: str) -> None:
    """Hold a name until the transaction ends, where there is no row to lock yet."""
    if session.dialect.name == "postgresql":  # SQLite has one writer at a time anyway
        session.send(_ADVISORY_LOCK, [name])


def _sqlite(url: URL) -> Engine:
    engine = create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        connect_args={"timeout": _PATIENCE_SECONDS},
        pool_size=_KEPT_CONNECTIONS,
        max_overflow=-1,
        pool_use_lifo=True,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        for pragma in ("journal_mode = WAL", "foreign_keys = ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql(url: URL) -> Engine:
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        isolation_level="AUTOCOMMIT",
        connect_args={"connect_timeout": 5, "tcp_user_timeout": _PATIENCE_SECONDS * 1000},
        pool_size=_KEPT_CONNECTIONS,
        max_overflow=0,
        pool_use_lifo=True,
        pool_timeout=_PATIENCE_SECONDS,
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def prepare(connection: Any, _: object) -> None:
        # A machine that vanishes in mid-transaction would hold its match for hours, and every
        # worker that came to wait for it.
        connection.execute(
            f"SET lock_timeout = '{_PATIENCE_SECONDS}s';"
            f"SET idle_in_transaction_session_timeout = '{_ABANDONED_SECONDS}s'"
        )

    event.listen(engine, "checkout", _refuse_if_closed)
    event.listen(engine, "handle_error", reclassify)
    return engine


def _refuse_if_closed(connection: Any, *_: object) -> None:
    """All that a server says to an idle connection is goodbye. This spares a ping."""
    try:
        connection.pgconn.consume_input()  # the goodbye, if there is one
        connection.pgconn.consume_input()  # and the end of the stream
    except connection.OperationalError:
        raise exc.DisconnectionError from None
