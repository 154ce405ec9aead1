"""The life of an outbox row: claimed, then sent, deferred, failed, dropped or set aside."""

from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import and_, exists, or_
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select, update

from service.matches.clocks import awake, start_clock
from service.matches.lookup import AWAITS_NEW_LINK
from service.messages import notices
from service.outbox import pause
from service.outbox.blame import Blame, note_accepted, note_refusal
from service.runtime.pending_mail import MailContent
from service.runtime.retries import count_try, lock_due
from service.runtime.site import Job, Site
from service.runtime.transaction import Transaction, transaction
from service.store import Delivery, MailKind, OutboxRow, Seat, Standing
from service.store.columns import NOW
from service.text.names import one_line

# Longer than the relay's timeouts, so that a slow send is not repeated while it lasts.
_SENDING_TIMEOUT = timedelta(seconds=90)
_BACK_OFF = tuple(timedelta(seconds=each) for each in (5, 30, 120, 600, 1800, 3600, *[14400] * 30))
# A player's later mail waits for this many steps of the back-off, and then goes ahead.
_OVERTAKEN_AFTER = 5
_KEPT_IN_ORDER = sum(_BACK_OFF[:_OVERTAKEN_AFTER], timedelta())
_MOMENT = timedelta(seconds=1)
_NOT_URGENT = (MailKind.REMINDER, MailKind.DIGEST)

_other = aliased(OutboxRow)
# A reminder may be put off until morning, and a relay may refuse one mail for days.
_MAY_BE_OVERTAKEN = or_(
    *(col(_other.kind) == kind for kind in _NOT_URGENT), col(_other.deferrals) > _OVERTAKEN_AFTER
)
# A player's mails go one at a time, so they stay in order and a slow mailbox occupies one sender.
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
MAY_GO = and_(pause.NOT_PAUSED, _NOT_BEHIND)


def claim(site: Site, outbox_id: int | None) -> OutboxRow | None:
    """Reserves this row for sending, or with no id the row that has been due longest."""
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
        note_accepted(tx.session, row)


def failed(site: Site, row: OutboxRow, why: str, *, bad_address: bool) -> None:
    with transaction(site) as tx:
        _close(tx, row, Delivery.FAILED, why)
        if bad_address:
            tx.enqueue("bounced", player_id=row.player_id)


def refused(site: Site, row: OutboxRow, why: str) -> None:
    """A mail is given up after about five days, but only if the relay has accepted other mail."""
    with transaction(site) as tx:
        pause.give_back_to_cap(tx)
        blame = note_refusal(tx.session, row, tx.now)
        # Unless the recipient is to blame, refusals count only until later mail may go ahead.
        holds_up_others = row.deferrals <= _OVERTAKEN_AFTER
        if blame is Blame.RELAY:
            # It goes to the back of the queue, so that the next try is with another mail.
            is_old = tx.now - row.created_at > _KEPT_IN_ORDER
            _defer(tx, row, timedelta(), why, counted=holds_up_others and is_old)
            pause.pause_for_outage(tx, why)
        elif blame is Blame.UNKNOWN:
            wait = min(_BACK_OFF[min(row.deferrals, _OVERTAKEN_AFTER)], pause.LONGEST_PAUSE)
            _extend_clock(tx, row, wait)
            _defer(tx, row, wait, why, counted=holds_up_others)
        elif row.deferrals < len(_BACK_OFF):
            _defer(tx, row, _BACK_OFF[row.deferrals], why, counted=True)
        else:
            _close(tx, row, Delivery.FAILED, why)


def relay_is_down(site: Site, row: OutboxRow, why: str) -> None:
    """The row keeps its place and its try."""
    with transaction(site) as tx:
        _change(tx, row, Delivery.WAITING, row.created_at, why)
        row.tries -= 1
        pause.give_back_to_cap(tx)
        pause.pause_for_outage(tx, why)


def _defer(tx: Transaction, row: OutboxRow, wait: timedelta, why: str, *, counted: bool) -> None:
    _put_off(tx, row, tx.now + wait, why)
    if counted:
        # The player's later mails count the refusal too, or each would wait five days more.
        in_line = update(OutboxRow).where(
            col(OutboxRow.player_id) == row.player_id,
            col(OutboxRow.due_at).is_not(None),
            or_(col(OutboxRow.id) == row.id, col(OutboxRow.delivery) == Delivery.WAITING),
        )
        tx.session.exec(in_line.values(deferrals=OutboxRow.deferrals + 1))


def _extend_clock(tx: Transaction, row: OutboxRow, wait: timedelta) -> None:
    """The quota may be spent, so the player is not charged for the wait. One mail a seat counts."""
    earlier = select(OutboxRow.id).where(
        OutboxRow.player_id == row.player_id,
        OutboxRow.seat_id == row.seat_id,
        col(OutboxRow.id) < row.id,
        col(OutboxRow.due_at).is_not(None),
        OutboxRow.deferrals > 0,
    )
    if row.seat_id and not tx.session.exec(earlier).first():
        seat = _locked_seat(tx, row)
        if seat.clock_from:
            seat.extra_seconds += wait.total_seconds()


def _locked_seat(tx: Transaction, row: OutboxRow) -> Seat:
    lock: Any = {"of": Seat, "key_share": True}
    return tx.session.get_one(Seat, row.seat_id, with_for_update=lock)


def _is_ready(tx: Transaction, row: OutboxRow) -> bool:
    player = row.player
    if not (player.takes_mail or MailContent.of(row).insists):
        _close(tx, row, Delivery.DROPPED, "Said stop" if player.stopped else "Address bounced")
    elif row.kind == MailKind.REMINDER and _is_stale(tx.session, row):
        _close(tx, row, Delivery.DROPPED, "No longer needed")
    elif row.kind in _NOT_URGENT and (waking := awake(player, tx.now)) > tx.now:
        _put_off(tx, row, waking, "The player is asleep")
    elif _awaits_new_links(tx.session, row):
        _put_off(tx, row, tx.now + _MOMENT, "The new links are being made")
    elif pause.take_from_cap(tx):
        if count_try(row, tx.now, _SENDING_TIMEOUT):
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
    if not notices.first(notices.LinksRenewed, MailContent.of(row).notices):
        return False
    seats = select(Seat.id).where(Seat.player_id == row.player_id, AWAITS_NEW_LINK)
    return session.exec(seats).first() is not None


def _put_off(tx: Transaction, row: OutboxRow, until: datetime, why: str) -> None:
    _change(tx, row, Delivery.DEFERRED, until, why)
    row.tries = 0
    _wake_next(tx, row)


def _close(tx: Transaction, row: OutboxRow, delivery: Delivery, why: str | None = None) -> None:
    if row.kind == MailKind.TURN:
        seat = _locked_seat(tx, row)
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
