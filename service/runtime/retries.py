"""Trying a row a few times, so that one which kills its worker cannot do so for ever."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import lru_cache
from traceback import extract_tb, format_tb
from typing import Any, TypeVar, cast

from sqlalchemy import bindparam
from sqlalchemy.orm import joinedload
from sqlmodel import Session, col, select, update
from sqlmodel.sql.expression import SelectOfScalar

from service.runtime.site import Site
from service.store import OUTAGES, InboxRow, OutboxRow, Seat
from service.store.columns import NOW

Row = TypeVar("Row", InboxRow, OutboxRow, Seat)

MOST_TRIES = 5
RETRY_AFTER = timedelta(seconds=5)

log = logging.getLogger(__name__)


def lock_due(
    session: Session, table: type[Row], now: datetime, row_id: int | None, *conditions: Any
) -> Row | None:
    """That row if it is due, or with no id the row that has been due longest."""
    due: SelectOfScalar[Row] = _due(table, bool(row_id), *conditions)
    return session.exec(due, params={"now": now, "row": row_id}).first()


@lru_cache  # Building the statement costs more than running it.
def _due(table: Any, by_id: bool, *conditions: Any) -> SelectOfScalar[Any]:
    due = select(table).where(table.due_at <= NOW, *conditions)
    due = due.filter_by(id=bindparam("row")) if by_id else due.order_by(table.due_at).limit(1)
    if table is OutboxRow:  # which is never claimed without a look at its player
        due = due.options(joinedload(cast(Any, OutboxRow.player), innerjoin=True))
    return due.with_for_update(of=table, key_share=True, skip_locked=not by_id)


def count_try(row: Row, now: datetime, retry_after: timedelta = RETRY_AFTER) -> bool:
    """Count a try before the work, which may never report back. False if none is left."""
    if row.tries >= MOST_TRIES:
        row.due_at = None
        return False
    row.tries += 1
    row.due_at = now + retry_after * row.tries
    return True


@contextmanager
def retried_on_failure(site: Site, table: type[Row], row_id: int) -> Iterator[None]:
    """A row that fails stays due, and is tried again. An outage costs it no try."""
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
