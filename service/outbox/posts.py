"""The life of a post to a push subscription or a chat hook.

Posts share the outbox with mail, and nothing else: no mail waits behind one, none counts against a
cap, and none pauses the outbox, waits for a pause or touches a clock.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import and_, exists
from sqlalchemy.orm import aliased
from sqlmodel import col, update

from service.matches import undoable
from service.matches.clocks import awake
from service.messages import channels as messages
from service.messages import notices
from service.outbox.states import change, start_sending
from service.runtime.pending_mail import MailContent
from service.runtime.retries import lock_due
from service.runtime.site import Job, Site
from service.runtime.transaction import Transaction, transaction
from service.store import IS_POST, Channel, Delivery, MailKind, OutboxRow, Player, Seat, Status
from service.store.columns import NOW

BACK_OFF = tuple(timedelta(seconds=each) for each in (5, 30, 120, 600, 1800, 3600, 14400))

# Longer than a post may take, so that a slow one is not repeated while it lasts.
_SENDING_TIMEOUT = timedelta(seconds=20)
# If a post is this late, we take it that no worker serves the queue.
_OVERDUE_AFTER = timedelta(seconds=15)

_OF_A_TURN = (MailKind.TURN, MailKind.REMINDER)

_other = aliased(OutboxRow)
# A channel's posts go one at a time, so one that hangs occupies a single sender.
MAY_GO = and_(
    IS_POST,
    ~exists().where(
        col(_other.player_id) == OutboxRow.player_id,
        col(_other.channel_id) == OutboxRow.channel_id,
        col(_other.delivery) == Delivery.SENDING,
        col(_other.due_at) > NOW,
    ),
)


def claim(site: Site) -> tuple[OutboxRow, Channel] | None:
    """Reserves the post that has been due longest, unless it is to go later or not at all."""
    with transaction(site, durable=False) as tx:
        row = lock_due(tx.session, OutboxRow, tx.now, None, MAY_GO)
        if row is None:
            return None
        channel = tx.session.get_one(Channel, row.channel_id)
        is_ours = _is_ready(tx, row, channel) and start_sending(tx, row, _SENDING_TIMEOUT)
    site.wake(Job.POST)
    return (row, channel) if is_ours else None


def sent(site: Site, row: OutboxRow) -> None:
    with transaction(site, durable=False) as tx:
        if _is_still_ours(tx, row):
            row.delivery, row.due_at, row.error = Delivery.SENT, None, None


def failed(site: Site, row: OutboxRow, why: str) -> None:
    with transaction(site) as tx:
        if _is_still_ours(tx, row):
            change(tx, row, Delivery.FAILED, None, why)


def refused(site: Site, row: OutboxRow, why: str, asked_wait: timedelta = timedelta()) -> None:
    """The channel's other posts wait as well, or each would take its turn at hanging."""
    if row.deferrals >= len(BACK_OFF):
        failed(site, row, why)
        return
    with transaction(site) as tx:
        if not _is_still_ours(tx, row):
            return
        again_at = tx.now + max(BACK_OFF[row.deferrals], min(asked_wait, BACK_OFF[-1]))
        _put_off(tx, row, again_at, why)
        row.deferrals += 1
        behind = update(OutboxRow).where(
            col(OutboxRow.player_id) == row.player_id,
            col(OutboxRow.channel_id) == row.channel_id,
            col(OutboxRow.due_at) <= tx.now,
            col(OutboxRow.delivery) != Delivery.SENDING,
        )
        tx.session.exec(
            behind.values(
                delivery=Delivery.DEFERRED, due_at=again_at, deferrals=row.deferrals, error=why
            )
        )


def gone(site: Site, row: OutboxRow, why: str) -> None:
    """The channel is closed. Whoever set a hook is told, since nothing else would show it."""
    with transaction(site) as tx:
        if _is_still_ours(tx, row):
            change(tx, row, Delivery.DROPPED, None, why)
        channel = tx.session.get_one(Channel, row.channel_id, with_for_update=True)
        if channel.url and not channel.is_push:
            told = messages.ClubHookGone if channel.club_id else messages.HookGone
            owner = tx.session.get_one(Player, channel.player_id)
            tx.notify(owner, MailKind.NOTICE, told(service=channel.kind))
        channel.close()


def untried(posts: Sequence[OutboxRow], now: datetime) -> datetime | None:
    """When the next of these posts has its first try. `None` if none will, or one was accepted."""
    if any(post.delivery == Delivery.SENT for post in posts):
        return None
    moments = (
        now if post.delivery == Delivery.SENDING else max(post.due_at, now)
        for post in posts
        if post.due_at and not post.deferrals and now - post.due_at < _OVERDUE_AFTER
    )
    return min(moments, default=None)


def _is_ready(tx: Transaction, row: OutboxRow, channel: Channel) -> bool:
    seat, is_result = tx.session.get_one(Seat, row.seat_id), row.kind == MailKind.RESULT
    is_theirs = channel.player_id == seat.player_id and channel.serves(seat.nonce)
    # A club's result is for nobody in particular.
    waking = awake(None if channel.club_id and is_result else seat.player, tx.now)
    if not (channel.url and (channel.club_id or is_theirs)):
        change(tx, row, Delivery.DROPPED, None, "The channel was closed")
    elif row.kind == MailKind.NOTICE and not _is_still_news(row, seat):
        change(tx, row, Delivery.DROPPED, None, "The take-back was settled")
    elif row.kind in _OF_A_TURN and not (seat.waits_for_player and seat.awaited == row.prompt):
        change(tx, row, Delivery.DROPPED, None, "The turn was over")
    elif waking > tx.now:
        _put_off(tx, row, waking, "The player is asleep")
    else:
        return True
    return False


def _is_still_news(row: OutboxRow, seat: Seat) -> bool:
    """A request for a take-back is news until it is answered, and a refusal until the next turn."""
    if not notices.first(notices.TakeBackAsked, MailContent.of(row).notices):
        return seat.match.status == Status.PLAYING and seat.awaited == row.prompt
    asker = undoable.asker(seat.match)
    is_open = asker is not None and (asker.undoable or 0) <= row.entry
    return is_open and seat in undoable.undecided(seat.match)


def _is_still_ours(tx: Transaction, row: OutboxRow) -> bool:
    """It was claimed in another session, and an erasure or a handover may have dropped it since."""
    tx.session.add(row)
    tx.session.refresh(row, with_for_update={"of": OutboxRow, "key_share": True})
    return row.delivery == Delivery.SENDING


def _put_off(tx: Transaction, row: OutboxRow, until: datetime, why: str) -> None:
    change(tx, row, Delivery.DEFERRED, until, why)
    row.tries = 0
