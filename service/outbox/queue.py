"""The life of an outbox row: claimed, then sent, deferred, failed, dropped or set aside."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import and_, exists, or_
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select, update

from service.matches.clocks import awake, start_clock
from service.matches.lookup import AWAITS_NEW_LINK
from service.runtime.pending_mail import MailContent
from service.runtime.rate_limits import RateLimit
from service.runtime.retries import count_try, lock_due
from service.runtime.site import Job, Site
from service.runtime.transaction import Transaction, transaction
from service.store import Delivery, MailKind, OutboxPause, OutboxRow, Seat, Standing, lock
from service.store.columns import NOW
from service.text.names import one_line

# Longer than the relay's timeouts, so that a slow send is not repeated while it lasts.
_SENDING = timedelta(seconds=90)
_BACK_OFF = tuple(timedelta(seconds=each) for each in (5, 30, 120, 600, 1800, 3600, *[14400] * 30))
_SHORTEST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=2), timedelta(minutes=10)
# A player's later mail waits for this many steps of the back-off, and then goes ahead.
_PATIENT_DEFERRALS = 5
_MOMENT = timedelta(seconds=1)
_CAP_PAUSE = timedelta(minutes=1)
_CAPPED = "out"
_PERISHABLE = (MailKind.REMINDER, MailKind.DIGEST)

_other = aliased(OutboxRow)
# A reminder may be put off until morning, and a relay may balk at one mail for days.
_MAY_BE_OVERTAKEN = or_(
    *(col(_other.kind) == kind for kind in _PERISHABLE), col(_other.deferrals) > _PATIENT_DEFERRALS
)
# One mail at a time for each player keeps theirs in order, and a slow mailbox to one sender.
_NOT_BEHIND = ~exists().where(
    col(_other.player_id) == OutboxRow.player_id,
    col(_other.due_at).is_not(None),
    col(_other.id) != OutboxRow.id,
    or_(
        and_(col(_other.delivery) == Delivery.SENDING, col(_other.due_at) > NOW),
        and_(
            col(_other.id) < OutboxRow.id,
            ~and_(col(_other.delivery) == Delivery.DEFERRED, _MAY_BE_OVERTAKEN),
        ),
    ),
)
_NOT_PAUSED = ~exists().where(col(OutboxPause.until) > NOW)
MAY_GO = and_(_NOT_PAUSED, _NOT_BEHIND)


def claim(site: Site, outbox_id: int | None) -> OutboxRow | None:
    """The row, now ours to send, or with no id the one that has been due longest."""
    # If a power cut undoes the claim, the row is simply due again.
    with transaction(site, durable=False) as tx:
        row = lock_due(tx.session, OutboxRow, tx.now, outbox_id, MAY_GO)
        is_ours = row and _is_ready(tx, row)
    if row and outbox_id is None:
        site.wake(Job.DELIVER)
    return row if is_ours else None


def sent(site: Site, row: OutboxRow) -> None:
    # If a power cut undoes this, the mail goes once more under the same Message-ID.
    with transaction(site, durable=False) as tx:
        _close(tx, row, Delivery.SENT)


def failed(site: Site, row: OutboxRow, why: str, *, bad_address: bool) -> None:
    with transaction(site) as tx:
        _close(tx, row, Delivery.FAILED, why)
        if bad_address:
            tx.enqueue("bounced", player_id=row.player_id)


def deferred(site: Site, row: OutboxRow, why: str) -> None:
    """This recipient cannot take it now. It is tried for about five days."""
    with transaction(site) as tx:
        if row.deferrals >= len(_BACK_OFF):
            _close(tx, row, Delivery.FAILED, why)
            return
        _put_off(tx, row, tx.now + _BACK_OFF[row.deferrals], why)
        # Those behind it would have fared no better, and must not each wait five days more.
        in_line = update(OutboxRow).where(
            col(OutboxRow.player_id) == row.player_id,
            col(OutboxRow.due_at).is_not(None),
            or_(col(OutboxRow.id) == row.id, col(OutboxRow.delivery) == Delivery.WAITING),
        )
        tx.session.exec(in_line.values(deferrals=OutboxRow.deferrals + 1))


def relay_is_down(site: Site, row: OutboxRow, why: str) -> None:
    """Nothing can go. The row keeps its place, and the pause grows for as long as that lasts."""
    with transaction(site) as tx:
        _change(tx, row, Delivery.WAITING, row.created_at, why)
        row.tries -= 1
        if cap := _hourly_cap(tx):
            cap.give_back(tx.session, _CAPPED)
        pause = _pause(tx, why)
        wait = (tx.now - pause.since) / 2
        pause.until = tx.now + min(max(wait, _SHORTEST_PAUSE), _LONGEST_PAUSE)


def _is_ready(tx: Transaction, row: OutboxRow) -> bool:
    player = row.player
    if not (player.takes_mail or MailContent(**row.content).insists):
        _close(tx, row, Delivery.DROPPED, "Said stop" if player.stopped else "Address bounced")
    elif row.kind == MailKind.REMINDER and _is_stale(tx.session, row):
        _close(tx, row, Delivery.DROPPED, "No longer needed")
    elif row.kind in _PERISHABLE and (waking := awake(player, tx.now)) > tx.now:
        _put_off(tx, row, waking, "The player is asleep")
    elif _awaits_new_links(tx.session, row):
        _put_off(tx, row, tx.now + _MOMENT, "The new links are being made")
    elif _is_within_cap(tx):
        if count_try(row, tx.now, _SENDING):
            row.delivery, row.tried_at = Delivery.SENDING, tx.now
            return True
        # The clock stays stopped: this is our fault, and the player knows nothing of their turn.
        row.delivery, row.set_aside_at = Delivery.SET_ASIDE, tx.now
    return False


def _is_stale(session: Session, reminder: OutboxRow) -> bool:
    seat = session.get_one(Seat, reminder.seat_id)
    if reminder.prompt is None:
        return seat.standing != Standing.INVITED or seat.clock_from is None
    return seat.awaited != reminder.prompt


def _awaits_new_links(session: Session, row: OutboxRow) -> bool:
    if all(each["kind"] != "links-renewed" for each in MailContent(**row.content).remarks):
        return False
    seats = select(Seat.id).where(Seat.player_id == row.player_id, AWAITS_NEW_LINK)
    return session.exec(seats).first() is not None


def _hourly_cap(tx: Transaction) -> RateLimit | None:
    most = tx.site.config.mails_per_hour
    return None if most is None else RateLimit("mail", most, timedelta(hours=1))


def _is_within_cap(tx: Transaction) -> bool:
    cap = _hourly_cap(tx)
    if cap is None or cap.take(tx.session, _CAPPED, tx.now) is not None:
        return True
    _pause(tx, f"The cap of {cap.most} mails an hour is reached").until = tx.now + _CAP_PAUSE
    return False


def _pause(tx: Transaction, why: str) -> OutboxPause:
    lock(tx.session, "pause")
    pause = tx.session.get(OutboxPause, 1) or OutboxPause(since=tx.now, until=tx.now, reason="")
    if tx.now - pause.until > _SENDING:  # that was another outage
        pause.since = tx.now
    pause.reason = one_line(why)
    tx.session.add(pause)
    return pause


def _put_off(tx: Transaction, row: OutboxRow, until: datetime, why: str) -> None:
    _change(tx, row, Delivery.DEFERRED, until, why)
    row.tries = 0
    _wake_next(tx, row)


def _close(tx: Transaction, row: OutboxRow, delivery: Delivery, why: str | None = None) -> None:
    if row.kind == MailKind.TURN:
        locked: Any = {"of": Seat, "key_share": True}
        seat = tx.session.get_one(Seat, row.seat_id, with_for_update=locked)
        if seat.waits_for_player and seat.awaited == row.prompt and seat.clock_from is None:
            start_clock(seat.match, seat, tx.downtime, tx.now)
    _change(tx, row, delivery, None, why)
    _wake_next(tx, row)


def _change(
    tx: Transaction, row: OutboxRow, delivery: Delivery, due_at: datetime | None, why: str | None
) -> None:
    tx.session.add(row)  # it was claimed in another session
    row.delivery, row.due_at, row.error = delivery, due_at, why and one_line(why)


def _wake_next(tx: Transaction, row: OutboxRow) -> None:
    waiting = select(OutboxRow).where(
        OutboxRow.player_id == row.player_id,
        col(OutboxRow.due_at) <= tx.now,
        OutboxRow.delivery == Delivery.WAITING,
    )
    if successor := tx.session.exec(waiting.order_by(col(OutboxRow.id)).limit(1)).first():
        tx.wake_for(successor)
