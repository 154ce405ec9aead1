"""Mail that the relay took, and that a bounce then says did not arrive.

Whoever was sent a mail can forge its bounce, so all that one can bring about is bounded.
"""

from datetime import timedelta

from service.matches.time_is_up import forgive_miss
from service.outbox import pause, seats
from service.outbox.queue import BACK_OFF
from service.outbox.states import fail, put_off
from service.runtime.mail_limits import mailbox_key
from service.runtime.rate_limits import RateLimit
from service.runtime.transaction import Transaction
from service.store import Delivery, MailKind, OutboxRow

# These steps of the back-off begin at ten minutes and last two days. Gmail blocks for one.
_STEPS = range(3, 18)
# A provider reports its limit at once. An older report says nothing of the present.
_FRESH = timedelta(hours=1)
_PAUSES_BY_ONE = RateLimit("limit-pause", 3, timedelta(days=1))
_PAUSES_BY_ALL = RateLimit("limit-pauses", 18, timedelta(days=1))
_WAITS_IN_A_TURN = RateLimit("limit-waits", len(_STEPS), timedelta(days=31))


def dead_address(tx: Transaction, row: OutboxRow, why: str) -> None:
    if _note_bounce(tx, row):
        fail(tx, row, why)


def not_delivered(tx: Transaction, row: OutboxRow, why: str) -> None:
    if _note_bounce(tx, row):
        _forgive(tx, row)
        fail(tx, row, why)


def over_the_limit(tx: Transaction, row: OutboxRow, why: str) -> None:
    """Our own provider has held the mail back, so it goes again."""
    if not _note_bounce(tx, row):
        return
    _forgive(tx, row)
    step = max(row.deferrals, _STEPS[0])
    if step not in _STEPS:
        fail(tx, row, why)
        return
    is_fresh = row.tried_at is not None and tx.now - row.tried_at < _FRESH
    if not (is_fresh and seats.stop_clock(tx, row)) and _may_give_time(tx, row):
        seats.extend_clock(tx, row, BACK_OFF[step])
    row.deferrals = step + 1
    put_off(tx, row, tx.now + BACK_OFF[step], why)
    if is_fresh and _may_pause(tx, row):
        pause.pause_for(tx, pause.LONGEST_PAUSE, why)


def _note_bounce(tx: Transaction, row: OutboxRow) -> bool:
    """Whether this bounce counts: one for each sending, even if that is not yet marked sent."""
    if row.seat_id:
        seats.locked_seat(tx, row)  # first, as a sender does
    tx.session.refresh(row, with_for_update={"of": OutboxRow, "key_share": True})
    return row.delivery in (Delivery.SENT, Delivery.SENDING)


def _forgive(tx: Transaction, row: OutboxRow) -> None:
    if row.kind == MailKind.TURN:
        forgive_miss(tx, seats.locked_seat(tx, row), row)


def _may_give_time(tx: Transaction, row: OutboxRow) -> bool:
    turn = row.seat_id and f"{row.seat_id} {seats.locked_seat(tx, row).awaited}"
    return bool(turn) and _WAITS_IN_A_TURN.take(tx.session, turn, tx.now) is not None


def _may_pause(tx: Transaction, row: OutboxRow) -> bool:
    return (
        not pause.is_paused(tx)
        and _PAUSES_BY_ONE.take(tx.session, mailbox_key(row.player), tx.now) is not None
        and _PAUSES_BY_ALL.take(tx.session, "", tx.now) is not None
    )
