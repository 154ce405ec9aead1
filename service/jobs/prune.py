"""Deleting what is kept only for a while, a little at a time.

No index says what is old. Each run looks at the next stretch of a table and notes where it stopped,
so it costs the same however large the site is. What it passes over, it meets on the next round.
"""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from traceback import format_tb
from typing import Any

from sqlmodel import col, delete, func, select, update

from service.jobs import old_clubs, old_matches, old_strangers
from service.runtime.downtime import lately_skipped
from service.runtime.site import Job, Site
from service.store import (
    OUTAGES,
    Club,
    InboxRow,
    MailroomMail,
    MatchRow,
    Player,
    RateLimitUse,
    SiteValue,
    lock,
)

QUIET_FOR = timedelta(days=90)
"""Longer than any question, sign-in link or limit on mail lasts. Players are told this figure."""

LOOKED_AT = 1000
BATCH = 20
ROWS_AT_ONCE = 500

_MAILROOM_KEEPS = timedelta(days=30)

log = logging.getLogger(__name__)


def prune(site: Site) -> None:
    """If more is waiting, it wakes itself, so that the bots on its queue get their turn."""
    quiet_for = max(QUIET_FOR, site.config.keep_raw_mail)
    since = site.now() - quiet_for - lately_skipped(site, within=quiet_for)
    has_more = [
        _expire(site),
        _walk(site, MatchRow, old_matches.is_due, old_matches.prune_or_compact, since),
        _walk(site, Club, old_clubs.is_due, old_clubs.prune_club, since),
        _walk(site, Player, old_strangers.is_due, old_strangers.prune_stranger, since),
    ]
    if any(has_more):
        site.wake(Job.PRUNE)


def _expire(site: Site) -> bool:
    """Forget the text of old mail, which may hold anything, and rate limits that have expired."""
    now = site.now()
    old_text = (
        col(InboxRow.raw).is_not(None),
        col(InboxRow.received_at) < now - site.config.keep_raw_mail,
        col(InboxRow.notices).is_not(None),
    )
    has_more = False
    for table, change, conditions in (
        (InboxRow, update(InboxRow).values(raw=None), old_text),
        (RateLimitUse, delete(RateLimitUse), [col(RateLimitUse.expires_at) < now]),
        (MailroomMail, delete(MailroomMail), [col(MailroomMail.at) < now - _MAILROOM_KEEPS]),
    ):
        some = select(table.id).where(*conditions).limit(ROWS_AT_ONCE)
        with site.store.write() as session:
            ids = session.exec(some.with_for_update(key_share=True, skip_locked=True)).all()
            if ids:
                session.exec(change.where(col(table.id).in_(ids)))
        has_more |= len(ids) == ROWS_AT_ONCE
    return has_more


def _walk(
    site: Site,
    table: Any,
    is_due: Callable[[datetime], Any],
    handle: Callable[[Site, Any, datetime], None],
    since: datetime,
) -> bool:
    """Handle the next rows that are due, each by itself. Says whether there may be more."""
    due = _next_due(site, table, is_due(since))
    for row_id in due:
        try:
            handle(site, row_id, since)
        except OUTAGES:
            raise
        except Exception as error:  # which must not shield the rows behind it for ever
            trace = "".join(format_tb(error.__traceback__))
            log.error("Pruning a %s failed with %s\n%s", table.__name__, type(error), trace)
    return len(due) == BATCH


def _next_due(site: Site, table: Any, is_due: Any) -> list[Any]:
    name = f"pruned up to {table.__tablename__}"
    with site.store.read() as session:
        mark = session.get(SiteValue, name)
        start = mark.value if mark else ""
        ahead = [table.id > (int(start) if table is Player else start)] if start else []
        stretch = select(table.id).where(*ahead).order_by(table.id).limit(LOOKED_AT).subquery()
        count, last = session.exec(select(func.count(), func.max(stretch.c.id))).one()
        found = select(table.id).where(*ahead, table.id <= last, is_due) if count else None
        due = [] if found is None else [*session.exec(found.order_by(table.id).limit(BATCH))]
    end = str(due[-1] if len(due) == BATCH else last if count == LOOKED_AT else "")
    if end != start:
        with site.store.write(durable=False) as session:
            lock(session, name)
            session.merge(SiteValue(name=name, value=end))
    return due
