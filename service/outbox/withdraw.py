"""Taking back a seat's unsent mail when the seat passes to another mailbox."""

from sqlmodel import col, select

from service.outbox.seats import leave_talk_unread
from service.outbox.states import change
from service.runtime.transaction import Transaction
from service.store import Delivery, OutboxRow, Seat


def withdraw_mail(tx: Transaction, seat: Seat, why: str) -> None:
    """A mail is rendered when it is sent, and would take the new link to the old mailbox."""
    unsent = select(OutboxRow).where(
        OutboxRow.player_id == seat.player_id,
        OutboxRow.seat_id == seat.id,
        col(OutboxRow.delivery).not_in((Delivery.SENT, Delivery.DROPPED)),
    )
    for row in tx.session.exec(unsent).all():
        if row.delivery != Delivery.FAILED and not row.channel_id:
            leave_talk_unread(tx, row)
        change(tx, row, Delivery.DROPPED, None, row.error or why)
        row.set_aside_at = None
