"""Work that is not getting done, and giving it another try."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, column, func, select, update

from service.admin.errors import AdminError
from service.admin.server_words import without_tokens
from service.outbox import posts, queue
from service.outbox.seats import stop_clock
from service.runtime.downtime import MAILBOX, SILENT_AFTER, SWEEP, expected_heartbeats, is_silent
from service.runtime.retries import MOST_TRIES
from service.runtime.site import Config, Job, Site
from service.runtime.transaction import QueuedRow, Transaction, transaction
from service.store import (
    IS_MAIL,
    IS_POST,
    Channel,
    Delivery,
    InboxRow,
    OutboxPause,
    OutboxRow,
    Player,
    Seat,
)

OVERDUE_AFTER = timedelta(minutes=2)

_RECENT, _RECENT_MAILS = timedelta(days=7), 1000

_WAS_REFUSED = (
    col(OutboxRow.due_at).is_not(None),
    col(OutboxRow.deferrals) > 0,
    col(OutboxRow.error).is_not(None),
)
_TABLES: dict[str, type[QueuedRow]] = {"inbox": InboxRow, "outbox": OutboxRow, "seat": Seat}
_HAS_GIVEN_UP: dict[str, tuple[Any, ...]] = {
    "inbox": (col(InboxRow.set_aside_at).is_not(None),),
    "outbox": (col(OutboxRow.set_aside_at).is_not(None),),
    "seat": (col(Seat.due_at).is_(None), col(Seat.tries) >= MOST_TRIES),
}


@dataclass(frozen=True)
class StuckItem:
    """`item` is what `retry` takes, such as `inbox:12`.

    `kind` is an outgoing mail's kind or a command's verb. `who` is an address or a seat's name.
    A post has a `channel`, such as `push`, and `who` is its owner's address or else their name.
    """

    item: str
    kind: str | None
    who: str | None
    match_id: str | None
    at: datetime | None
    error: str | None
    channel: str | None = None

    @property
    def queue(self) -> str:
        return self.item.partition(":")[0]


@dataclass(frozen=True)
class Backlog:
    job: Job
    count: int
    since: datetime


@dataclass(frozen=True)
class Stuck:
    """`silent` says when each silent part was last heard, if ever."""

    set_aside: Sequence[StuckItem]
    refused: Sequence[StuckItem]
    refused_posts: Sequence[StuckItem]
    backlogs: Sequence[Backlog]
    pause: OutboxPause | None
    silent: dict[str, datetime | None]
    at: datetime


def find_stuck(site: Site, most: int | None = None) -> Stuck:
    """With `most`, only that many items of each queue are listed."""
    now = site.now()
    with site.store.read() as session:
        pause = session.get(OutboxPause, 1)
        if pause:
            pause.reason = without_tokens(pause.reason)
        given_up = _given_up(session, most)
        return Stuck(
            set_aside=[_described(session, item, row) for item, row in given_up.items()],
            refused=_refused(session, most, IS_MAIL),
            refused_posts=_refused(session, most, IS_POST),
            backlogs=list(_backlogs(session, now)),
            # A pause ends just before each new try, which does not mean that the relay is back.
            pause=pause if pause and now - pause.until < SILENT_AFTER else None,
            silent=_silent(session, site.config, now),
            at=now,
        )


def recently_failed(site: Site) -> Sequence[OutboxRow]:
    """Mail that failed though its address may be sound, the latest first."""
    latest = select(OutboxRow.id).order_by(col(OutboxRow.id).desc()).limit(_RECENT_MAILS)
    failed = (
        select(OutboxRow)
        .join(Player)
        .where(
            IS_MAIL,
            col(OutboxRow.id).in_(latest),
            OutboxRow.delivery == Delivery.FAILED,
            col(OutboxRow.tried_at) > site.now() - _RECENT,
            ~col(Player.bounced),
        )
    )
    with site.store.read() as session:
        return session.exec(failed.order_by(col(OutboxRow.id).desc())).all()


def retry_one(site: Site, item: str) -> None:
    """Takes what was set aside, and also a mail that the relay refused or put off."""
    name, _, number = item.partition(":")
    if name not in _TABLES or not (number.isascii() and number.isdigit() and len(number) < 19):
        raise AdminError("Name an item as `ghostpost stuck` does, such as inbox:12.")
    table, conditions = _TABLES[name], _HAS_GIVEN_UP[name]
    if table is OutboxRow:
        unsent = (Delivery.SET_ASIDE, Delivery.FAILED, Delivery.DEFERRED)
        conditions = (col(OutboxRow.delivery).in_(unsent),)
    with transaction(site) as tx:
        query = select(table).where(table.id == int(number), *conditions)
        row: Any = tx.session.exec(query.with_for_update(of=table)).first()
        if row is None:
            raise AdminError(f"{item} is not waiting for a retry. See: ghostpost stuck")
        _revive(tx, row)


def retry_all(site: Site) -> int:
    """Returns the number of items. Refused mail and a paused outbox are tried at once too."""
    with transaction(site) as tx:
        rows = _given_up(tx.session, to_change=True).values()
        for row in rows:
            _revive(tx, row)
        deferred = update(OutboxRow).where(
            *_WAS_REFUSED, col(OutboxRow.delivery) == Delivery.DEFERRED
        )
        hurried = tx.session.exec(deferred.values(due_at=tx.now)).rowcount
        tx.session.exec(
            update(OutboxPause).where(col(OutboxPause.until) > tx.now).values(until=tx.now)
        )
    site.wake(Job.DELIVER)
    site.wake(Job.POST)
    return len(rows) + hurried


def _refused(session: Session, most: int | None, which: Any) -> list[StuckItem]:
    repeatedly = select(OutboxRow).where(which, *_WAS_REFUSED, OutboxRow.deferrals > 1)
    rows = session.exec(repeatedly.order_by(col(OutboxRow.due_at)).limit(most)).all()
    return [_described(session, f"outbox:{row.id}", row) for row in rows]


def _given_up(
    session: Session, most: int | None = None, *, to_change: bool = False
) -> dict[str, QueuedRow]:
    found: dict[str, Any] = {}
    for name, table in _TABLES.items():
        # Ordered by id alone, SQLite would read the whole table and not its small index.
        order: list[Any] = [] if table is Seat else [column("set_aside_at")]
        query = (
            select(table).where(*_HAS_GIVEN_UP[name]).order_by(*order, col(table.id)).limit(most)
        )
        rows: Any = session.exec(query.with_for_update(of=table) if to_change else query)
        found |= {f"{name}:{row.id}": row for row in rows}
    return found


def _revive(tx: Transaction, row: QueuedRow) -> None:
    row.tries, row.due_at = 0, tx.now
    if isinstance(row, InboxRow):
        # A worker that is woken for a row takes its first try as counted.
        row.set_aside_at, row.tries = None, 1
    elif isinstance(row, OutboxRow):
        if not row.channel_id:
            stop_clock(tx, row)
        row.set_aside_at, row.delivery, row.deferrals = None, Delivery.WAITING, 0
    tx.wake_for(row)


def _described(session: Session, item: str, row: QueuedRow) -> StuckItem:
    if isinstance(row, Seat):
        return StuckItem(item, None, row.name, row.match_id, None, None)
    error = row.error and without_tokens(row.error)
    if isinstance(row, OutboxRow):
        since = row.set_aside_at or row.created_at
        if row.channel_id:
            owner, kind = row.player, session.get_one(Channel, row.channel_id).kind
            who = owner.address or owner.name
            return StuckItem(item, row.kind, who, row.match_id, since, error, kind)
        return StuckItem(item, row.kind, row.address, row.match_id, since, error)
    sender = session.get_one(Player, row.player_id).address if row.player_id else None
    return StuckItem(item, row.verb, sender, row.match_id, row.set_aside_at, error)


def _backlogs(session: Session, now: datetime) -> Iterator[Backlog]:
    found = (
        _backlog(session, now, Job.RULE, InboxRow),
        _backlog(session, now, Job.DELIVER, OutboxRow, queue.MAY_GO),
        _backlog(session, now, Job.POST, OutboxRow, posts.MAY_GO),
        _backlog(session, now, Job.ALARM, Seat),
    )
    return filter(None, found)


def _backlog(
    session: Session, now: datetime, job: Job, table: type[QueuedRow], *such_that: Any
) -> Backlog | None:
    is_late = col(table.due_at) < now - OVERDUE_AFTER
    late = select(func.count(), func.min(col(table.due_at))).where(is_late, *such_that)
    count, since = session.exec(late, params={"now": now}).one()
    return Backlog(job, count, since) if since else None


def _silent(session: Session, config: Config, now: datetime) -> dict[str, datetime | None]:
    heartbeats = expected_heartbeats(session, config, now)
    heard = {part: heartbeat.at for part, heartbeat in heartbeats.items()}
    expected = {SWEEP, *heard, *([MAILBOX] if config.has_mailbox else [])}
    return {
        part: heard.get(part)
        for part in sorted(expected)
        if part not in heard or is_silent(heard[part], now)
    }
