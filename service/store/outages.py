"""Telling a store that is out of reach from a statement that is wrong."""

from typing import Any

from sqlalchemy import Connection, exc
from sqlalchemy.engine import ExceptionContext

OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
"""The database is down, full, busy or deadlocked. The same work will succeed later."""

# PostgreSQL's error codes. A server is read-only after a failover, or where a provider has found
# its disk full. A value that is past a limit, such as an index's, will be so at every try.
_READ_ONLY, _ABANDONED, _PAST_A_LIMIT = "25006", "25P03", "54"


def reclassify(context: ExceptionContext) -> Exception | None:
    """Make `OUTAGES` mean what it says, where the driver's classes do not."""
    context.is_disconnect |= _needs_new_connection(context.original_exception)
    return _reclassified(context.original_exception, context.statement)


def as_sqlalchemy(error: Any, connection: Connection) -> BaseException:
    """Deal with a driver's error as SQLAlchemy would have, had it run the statement."""
    dialect, pooled = connection.dialect, connection.connection
    if _needs_new_connection(error) or dialect.is_disconnect(error, pooled, None):
        connection.invalidate(error)
        connection.engine.dispose()  # the other kept connections lead to the same server
    return _reclassified(error, None) or exc.DBAPIError.instance(
        None, None, error, dialect.loaded_dbapi.Error, dialect=dialect
    )


def _needs_new_connection(error: BaseException) -> bool:
    """A new one may find the new primary."""
    return _state(error) in (_READ_ONLY, _ABANDONED)


def _reclassified(error: BaseException, sql: str | None) -> Exception | None:
    if _needs_new_connection(error):
        return exc.OperationalError(sql, None, error)
    return exc.DataError(sql, None, error) if _state(error).startswith(_PAST_A_LIMIT) else None


def _state(error: BaseException) -> str:
    return getattr(error, "sqlstate", None) or ""
