"""Telling a store that is out of reach from a statement that is wrong."""

from sqlalchemy import exc
from sqlalchemy.engine import ExceptionContext

OUTAGES = (exc.OperationalError, exc.InterfaceError, exc.TimeoutError)
"""The database is down, full, busy or deadlocked. The same work will succeed later."""

# PostgreSQL's error codes. A server is read-only after a failover, or where a provider has found
# its disk full. A value that is past a limit, such as an index's, will be so at every try.
_READ_ONLY, _ABANDONED, _PAST_A_LIMIT = "25006", "25P03", "54"


def reclassify(context: ExceptionContext) -> Exception | None:
    """Make `OUTAGES` mean what it says, where the driver's classes do not."""
    error = context.original_exception
    state = getattr(error, "sqlstate", None) or ""
    if state in (_READ_ONLY, _ABANDONED):
        context.is_disconnect = True  # a new connection may find the new primary
        return exc.OperationalError(context.statement, None, error)
    if state.startswith(_PAST_A_LIMIT):
        return exc.DataError(context.statement, None, error)
    return None
