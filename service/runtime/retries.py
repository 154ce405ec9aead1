"""Trying a row a few times, so that one which kills its worker cannot do so for ever."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from traceback import extract_tb, format_tb
from typing import Any, Generic, TypeVar

from sqlalchemy import bindparam
from sqlmodel import col, update
from sqlmodel.sql.expression import SelectOfScalar

from service.runtime.site import Site
from service.store import OUTAGES, InboxRow, OutboxRow, Query, Seat, Session
from service.store.columns import NOW

Row = TypeVar("Row", InboxRow, OutboxRow, Seat)

MOST_TRIES = 5
RETRY_AFTER = timedelta(seconds=5)

log = logging.getLogger(__name__)


class Due(Generic[Row]):
    """The rows of one table whose time has come."""

    def __init__(self, table: type[Row], rows: SelectOfScalar[Row], *related: Any) -> None:
        rows = rows.where(col(table.due_at) <= NOW)
        named, longest = rows.where(table.id == bindparam("id")), rows.order_by(col(table.due_at))
        self._named = Query(named.with_for_update(of=table, key_share=True), *related)
        self._longest = Query(
            longest.limit(1).with_for_update(of=table, key_share=True, skip_locked=True), *related
        )

    def lock(self, session: Session, now: datetime, row_id: int | None = None) -> Row | None:
        """A copy of that row if it is due, or with no id of the row that has been due longest."""
        query = self._longest if row_id is None else self._named
        return session.fetch_first(query, now=now, id=row_id)


def count_try(
    session: Session, row: Row, now: datetime, length: timedelta = RETRY_AFTER, **columns: Any
) -> bool:
    """Count a try before the work, which may never report back. False if none is left."""
    if row.tries >= MOST_TRIES:
        session.change(row, due_at=None)
        return False
    tries = row.tries + 1
    session.change(row, tries=tries, due_at=now + length * tries, **columns)
    return True


@contextmanager
def retried_on_failure(site: Site, table: type[Row], row_id: int) -> Iterator[None]:
    """The lease brings a row that fails round again. An outage costs it no try."""
    try:
        yield
    except OUTAGES as outage:
        log.warning("The store failed on %s %s: %s", table.__name__, row_id, _name(outage))
        _amend(site, table, row_id, tries=table.tries - 1)
    except Exception as error:
        # The message may quote a player's text or a secret. The type and the place cannot.
        trace = "".join(format_tb(error.__traceback__))
        log.error("%s %s failed with %s\n%s", table.__name__, row_id, _name(error), trace)
        if table is not Seat:
            frame = extract_tb(error.__traceback__)[-1]
            note = f"{_name(error)} in {frame.name}, line {frame.lineno}"
            _amend(site, table, row_id, error=note, due_at=site.now() + RETRY_AFTER)


def _amend(site: Site, table: type[Row], row_id: int, **values: Any) -> None:
    waiting = col(table.id) == row_id, col(table.due_at).is_not(None)
    with suppress(*OUTAGES), site.store.write() as session:
        session.exec(update(table).where(*waiting).values(values))


def _name(error: Exception) -> str:
    return type(getattr(error, "orig", None) or error).__name__
