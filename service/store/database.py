"""Connections and transactions, on SQLite or PostgreSQL."""

import selectors
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sqlalchemy import URL, Engine, Executable, Row, create_engine, event, exc, make_url, text
from sqlalchemy.engine import ExceptionContext
from sqlmodel import Session

OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
"""The database is down, full, busy or deadlocked. The same work will succeed later."""

_PATIENCE_SECONDS = 20
_ABANDONED_SECONDS = 120
# Opened only as needed, and then kept: a connection costs more than a turn.
_KEPT_CONNECTIONS = 15
_ADVISORY_LOCK = text("SELECT pg_advisory_xact_lock(hashtextextended(:name, 0))")

# PostgreSQL's error codes. A server is read-only after a failover, or where a provider has found
# its disk full. A value that is past a limit, such as an index's, will be so at every try.
_READ_ONLY, _ABANDONED, _PAST_A_LIMIT = "25006", "25P03", "54"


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

    def ask(self, query: Executable, **values: Any) -> Sequence[Row[Any]]:
        """One query needs neither a session nor a transaction, which cost more than it does."""
        with self.engine.connect() as connection:
            return connection.execute(query, values).all()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """A session in which every query sees the same moment."""
        with Session(self.engine, autoflush=False) as session:
            if self.embedded:
                _driver(session).execute("BEGIN")
                yield session
            else:
                _say(session, "BEGIN ISOLATION LEVEL REPEATABLE READ")
                yield session
                _say(session, "COMMIT")  # a rollback drops psycopg's prepared statements

    @contextmanager
    def write(self, *, durable: bool = True) -> Iterator[Session]:
        """A transaction that is on disk when the block ends. Rows stay readable after it.

        One that need not be `durable` does not wait for the disk. It outlives any crash of ours,
        but a power cut may undo it, whole, until the next durable one has ended.
        """
        with self._writer, Session(self.engine, expire_on_commit=False) as session:
            if self.embedded:
                _driver(session).execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                # A deferred transaction could read, lose the race to write, and fail.
                _say(session, "BEGIN IMMEDIATE")
            else:
                _say(session, "BEGIN" if durable else "BEGIN; SET LOCAL synchronous_commit = off")
            yield session
            session.commit()

    def close(self) -> None:
        """Also the thing to do before a fork: the store connects again when it is next used."""
        self.engine.dispose()


def lock(session: Session, name: str) -> None:
    """Hold a name until the transaction ends, where there is no row to lock yet."""
    connection = session.connection()
    if connection.dialect.name == "postgresql":  # SQLite has one writer at a time anyway
        connection.execute(_ADVISORY_LOCK, {"name": name})


def _say(session: Session, sql: str) -> None:
    session.connection().exec_driver_sql(sql)


def _driver(session: Session) -> Any:
    """For statements that touch no file and so cannot fail, at a tenth of the cost."""
    return session.connection().connection.driver_connection


def _sqlite(url: URL) -> Engine:
    engine = create_engine(
        url,
        connect_args={"timeout": _PATIENCE_SECONDS, "isolation_level": None},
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
        connect_args={
            "autocommit": True,
            "connect_timeout": 5,
            "tcp_user_timeout": _PATIENCE_SECONDS * 1000,
        },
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
    event.listen(engine, "handle_error", _reclassify)
    return engine


def _refuse_if_closed(connection: Any, *_: object) -> None:
    """All that a server says to an idle connection is goodbye. This spares a ping."""
    with selectors.DefaultSelector() as selector:
        selector.register(connection, selectors.EVENT_READ)
        if selector.select(timeout=0):
            raise exc.DisconnectionError


def _reclassify(context: ExceptionContext) -> Exception | None:
    """Make `OUTAGES` mean what it says, where the driver's classes do not."""
    error = context.original_exception
    state = getattr(error, "sqlstate", None) or ""
    if state in (_READ_ONLY, _ABANDONED):
        context.is_disconnect = True  # a new connection may find the new primary
        return exc.OperationalError(context.statement, None, error)
    if state.startswith(_PAST_A_LIMIT):
        return exc.DataError(context.statement, None, error)
    return None
