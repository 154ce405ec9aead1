"""Whoever has just moved on a live page will see their next turn there, so word of it waits."""

from datetime import timedelta

from service.store import Delivery, MailKind, OutboxRow, Seat

HELD_FOR_QUICK_PLAY = "The player has just moved on a live page"

_JUST_NOW = timedelta(minutes=5)
_WAIT = timedelta(minutes=2)


def hold_in_quick_play(row: OutboxRow, seat: Seat) -> None:
    is_watching = seat.moved_live_at and row.created_at - seat.moved_live_at <= _JUST_NOW
    if row.kind == MailKind.TURN and is_watching:
        row.delivery, row.error = Delivery.DEFERRED, HELD_FOR_QUICK_PLAY
        row.due_at = row.created_at + _WAIT
