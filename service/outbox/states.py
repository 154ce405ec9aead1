"""Moving an outbox row from one state to the next."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import col, select

from service.outbox import seats
from service.runtime.retries import count_try
from service.runtime.site import Job
from service.runtime.transaction import Transaction
from service.store import IS_MAIL, Delivery, MailKind, OutboxRow
from service.store.columns import NOW
from service.text.names import one_line

_NEXT_IN_LINE = (
    select(OutboxRow.id)
    .filter_by(player_id=bindparam("player"), delivery=Delivery.WAITING)
    .where(IS_MAIL, col(OutboxRow.due_at) <= NOW)
    .order_by(col(OutboxRow.id))
    .limit(1)
)


def start_sending(tx: Transaction, row: OutboxRow, timeout: timedelta) -> bool:
    """False if it has no try left, and is set aside."""
    if count_try(row, tx.now, timeout):
        row.delivery, row.tried_at = Delivery.SENDING, tx.now
        return True
    row.delivery, row.set_aside_at = Delivery.SET_ASIDE, tx.now
    return False


def put_off(tx: Transaction, row: OutboxRow, until: datetime, why: str) -> None:
    change(tx, row, Delivery.DEFERRED, until, why)
    row.tries = 0
    wake_next(tx, row)


def drop(tx: Transaction, row: OutboxRow, why: str) -> None:
    _close(tx, row, Delivery.DROPPED, why)


def fail(tx: Transaction, row: OutboxRow, why: str) -> None:
    seats.leave_talk_unread(tx, row)
    _close(tx, row, Delivery.FAILED, why)


def change(
    tx: Transaction, row: OutboxRow, delivery: Delivery, due_at: datetime | None, why: str
) -> None:
    tx.session.add(row)  # it was claimed in another session
    row.delivery, row.due_at, row.error = delivery, due_at, one_line(why)


def wake_next(tx: Transaction, row: OutboxRow) -> None:
    params = {"player": row.player_id, "now": tx.now}
    tx.session.flush()  # a Core statement does not, and this row may have been the next
    if successor := tx.session.connection().scalar(_NEXT_IN_LINE, params):
        tx.wake(Job.DELIVER, successor)


def _close(tx: Transaction, row: OutboxRow, delivery: Delivery, why: str) -> None:
    if row.kind == MailKind.TURN:
        # With no clock the match would wait for ever. A turn whose mail failed is never a miss.
        seats.start_clock(tx, row, seats.locked_seat(tx, row))
    change(tx, row, delivery, None, why)
    wake_next(tx, row)
