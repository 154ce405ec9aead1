"""The life of a mail in the outbox: claimed, then sent, deferred, failed, dropped or set aside."""

from datetime import timedelta

from sqlalchemy import and_, bindparam, exists, or_
from sqlalchemy.orm import aliased
from sqlmodel import col, update

from service.outbox import pause, relay_quota, seats
from service.outbox.blame import Blame, note_accepted, note_refusal
from service.outbox.readiness import HELD, NOT_URGENT, is_ready
from service.outbox.states import change, fail, put_off, start_sending, wake_next
from service.runtime.retries import lock_due
from service.runtime.site import Job, Site
from service.runtime.transaction import Transaction, transaction
from service.store import IS_MAIL, Delivery, MailKind, OutboxRow
from service.store.columns import NOW

# Longer than the relay's timeouts, so that a slow send is not repeated while it lasts.
_SENDING_TIMEOUT = timedelta(seconds=90)
BACK_OFF = tuple(timedelta(seconds=each) for each in (5, 30, 120, 600, 1800, 3600, *[14400] * 30))
# A player's later mail waits for this many steps of the back-off, and then goes ahead.
_OVERTAKEN_AFTER = 5
_KEPT_IN_ORDER = sum(BACK_OFF[:_OVERTAKEN_AFTER], timedelta())

_other = aliased(OutboxRow)
# A reminder may wait for the morning, a refused mail for days, and others are held on purpose.
_MAY_BE_OVERTAKEN = or_(
    *(col(_other.kind) == kind for kind in NOT_URGENT),
    col(_other.deferrals) > _OVERTAKEN_AFTER,
    *(col(_other.error).is_not_distinct_from(why) for why in HELD),
)
# A player's mails go one at a time, so they stay in order and a slow mailbox occupies one sender.
_NOT_BEHIND = ~exists().where(
    col(_other.player_id) == OutboxRow.player_id,
    col(_other.due_at).is_not(None),
    col(_other.channel_id).is_(None),
    col(_other.id) != OutboxRow.id,
    or_(
        and_(col(_other.delivery) == Delivery.SENDING, col(_other.due_at) > NOW),
        and_(
            col(_other.id) < OutboxRow.id,
            ~and_(col(_other.delivery) == Delivery.DEFERRED, _MAY_BE_OVERTAKEN),
        ),
    ),
)
MAY_GO = and_(IS_MAIL, pause.NOT_PAUSED, _NOT_BEHIND)
# Only while it is being sent: its bounce may have been quicker than we are.
_MARK_SENT = (
    update(OutboxRow)
    .filter_by(id=bindparam("row"), delivery=Delivery.SENDING)
    .values(delivery=Delivery.SENT, due_at=None, error=None)
)


def claim(site: Site, outbox_id: int | None) -> OutboxRow | None:
    """Reserves this row for sending, or with no id the row that has been due longest."""
    # If a power cut undoes the claim, the row is simply due again.
    with transaction(site, durable=False) as tx:
        row = lock_due(tx.session, OutboxRow, tx.now, outbox_id, MAY_GO)
        is_ours = row and is_ready(tx, row) and _count_try(tx, row)
    if row and outbox_id is None:
        site.wake(Job.DELIVER)
    return row if is_ours else None


def sent(site: Site, row: OutboxRow) -> None:
    # If a power cut undoes this, the mail goes once more under the same Message-ID.
    with transaction(site, durable=False) as tx:
        seat = seats.locked_seat(tx, row) if row.kind == MailKind.TURN else None
        done = tx.session.connection().execute(_MARK_SENT, {"row": row.id})
        if seat and done.rowcount:
            seats.start_clock(tx, row, seat)
        wake_next(tx, row)
        note_accepted(tx.session, row)


def failed(site: Site, row: OutboxRow, why: str, *, bad_address: bool) -> None:
    with transaction(site) as tx:
        fail(tx, row, why)
        if bad_address:
            tx.enqueue("bounced", player_id=row.player_id)


def refused(site: Site, row: OutboxRow, why: str) -> None:
    """A mail is given up after about five days, but only if the relay has accepted other mail."""
    with transaction(site) as tx:
        relay_quota.give_back(tx, row)
        blame = note_refusal(tx.session, row, tx.now)
        # Unless the recipient is to blame, refusals count only until later mail may go ahead.
        holds_up_others = row.deferrals <= _OVERTAKEN_AFTER
        if blame is Blame.RELAY:
            # It goes to the back of the queue, so that the next try is with another mail.
            is_old = tx.now - row.created_at > _KEPT_IN_ORDER
            _defer(tx, row, timedelta(), why, counted=holds_up_others and is_old)
            pause.pause_for_outage(tx, why)
        elif blame is Blame.UNKNOWN:
            wait = min(BACK_OFF[min(row.deferrals, _OVERTAKEN_AFTER)], pause.LONGEST_PAUSE)
            seats.extend_clock(tx, row, wait)  # the quota may be spent
            _defer(tx, row, wait, why, counted=holds_up_others)
        elif row.deferrals < len(BACK_OFF):
            wait = _back_off(row, tx.now - row.created_at)
            if row.kind == MailKind.INVITATION:  # its clock runs from before it is sent
                seats.extend_clock(tx, row, wait)
            _defer(tx, row, wait, why, counted=True)
        else:
            fail(tx, row, why)


def relay_is_down(site: Site, row: OutboxRow, why: str) -> None:
    """The row keeps its place. It did not kill this worker, so earlier crashes are forgotten."""
    with transaction(site) as tx:
        change(tx, row, Delivery.WAITING, row.created_at, why)
        row.tries = 0
        relay_quota.give_back(tx, row)
        pause.pause_for_outage(tx, why)


def _back_off(row: OutboxRow, age: timedelta) -> timedelta:
    """A mail that has counted the refusals of one ahead may be too young to wait for hours."""
    is_young = age < _KEPT_IN_ORDER + BACK_OFF[_OVERTAKEN_AFTER]
    return BACK_OFF[min(row.deferrals, _OVERTAKEN_AFTER) if is_young else row.deferrals]


def _defer(tx: Transaction, row: OutboxRow, wait: timedelta, why: str, *, counted: bool) -> None:
    put_off(tx, row, tx.now + wait, why)
    if counted:
        # The player's later mails count the refusal too, or each would wait five days more.
        in_line = update(OutboxRow).where(
            IS_MAIL,
            col(OutboxRow.player_id) == row.player_id,
            col(OutboxRow.due_at).is_not(None),
            or_(col(OutboxRow.id) == row.id, col(OutboxRow.delivery) == Delivery.WAITING),
        )
        tx.session.exec(in_line.values(deferrals=OutboxRow.deferrals + 1))


def _count_try(tx: Transaction, row: OutboxRow) -> bool:
    if start_sending(tx, row, _SENDING_TIMEOUT):
        return True
    # It is set aside by our fault. The player knows nothing of their turn, so no clock starts.
    relay_quota.give_back(tx, row)
    return False
