"""Whether a mail that is due should go now, later or not at all."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from sqlmodel import Session, col, select

from service.matches.clocks import awake
from service.matches.lookup import AWAITS_NEW_LINK
from service.messages import notices
from service.outbox import posts, relay_quota, seats
from service.outbox.states import drop, put_off
from service.runtime.pending_mail import MailContent
from service.runtime.quick_play import HELD_FOR_QUICK_PLAY
from service.runtime.strangers import HELD_FOR_MATCHES
from service.runtime.transaction import Transaction
from service.store import Delivery, MailKind, MatchRow, OutboxRow, Seat, Standing, Status

NOT_URGENT = (MailKind.REMINDER, MailKind.DIGEST)
HELD_FOR_TURNS = "The rest of the daily cap is kept for turns"
HELD_FOR_PUSH = "A push may tell of this turn instead"
HELD = (HELD_FOR_TURNS, HELD_FOR_MATCHES, HELD_FOR_PUSH, HELD_FOR_QUICK_PLAY)

_MOMENT = timedelta(seconds=1)
_IS_TURN = OutboxRow.kind == MailKind.TURN
_SHOW_THE_POSITION = (MailKind.RECEIPT, MailKind.REVEAL, MailKind.TURN, MailKind.RESULT)


def is_ready(tx: Transaction, row: OutboxRow) -> bool:
    """Whether to send it now. If not, it has been dropped or put off, or the outbox paused."""
    player, session = row.player, tx.session
    if not (player.takes_mail or MailContent.of(row).insists):
        drop(tx, row, "Said stop" if player.stopped else "Address bounced")
    elif row.kind == MailKind.REMINDER and _is_stale_reminder(session, row):
        drop(tx, row, "No longer needed")
    elif row.error == HELD_FOR_QUICK_PLAY and _was_played_live(session, row):
        drop(tx, row, "The player has moved since")
    elif (pushes := _pushes_instead(session, row)) and (until := posts.untried(pushes, tx.now)):
        seats.start_clock(tx, row, seats.locked_seat(tx, row))  # which never waits for a push
        put_off(tx, row, until + _MOMENT, HELD_FOR_PUSH)
    elif any(it.delivery == Delivery.SENT for it in pushes) and not _talk_goes_alone(tx, row):
        drop(tx, row, "The turn went by push")
    elif _is_stale_turn(tx, row) and not _keep_the_rest(session, row):
        drop(tx, row, "The turn was over")
    elif row.error == HELD_FOR_TURNS and _is_outdated_receipt(session, row):
        drop(tx, row, "A later mail has shown the move")
    elif row.error == HELD_FOR_MATCHES and _invites_too_late(session, row):
        drop(tx, row, "No longer needed")
    elif row.kind in NOT_URGENT and (waking := awake(player, tx.now)) > tx.now:
        put_off(tx, row, waking, "The player is asleep")
    elif _awaits_new_links(session, row):
        put_off(tx, row, tx.now + _MOMENT, "The new links are being made")
    elif (until := relay_quota.reserved_until(tx)) and _can_wait(session, row):
        put_off(tx, row, until, HELD_FOR_TURNS)
    elif until := relay_quota.share_spent_until(tx, row):
        if row.kind == MailKind.INVITATION:  # its clock runs from before it is sent
            seats.extend_clock(tx, row, until - tx.now)
        put_off(tx, row, until, HELD_FOR_MATCHES)
    else:
        return relay_quota.take(tx, row)
    return False


def _is_stale_reminder(session: Session, reminder: OutboxRow) -> bool:
    seat = session.get_one(Seat, reminder.seat_id)
    if reminder.prompt is None:
        return seat.standing != Standing.INVITED or seat.clock_from is None
    return seat.awaited != reminder.prompt


def _invites_too_late(session: Session, row: OutboxRow) -> bool:
    is_to_a_match = row.kind == MailKind.INVITATION and row.match_id is not None
    return is_to_a_match and session.get_one(MatchRow, row.match_id).status != Status.INVITING


def _was_played_live(session: Session, turn: OutboxRow) -> bool:
    """Whether the turn was played on a live page, where the player also saw this mail's talk."""
    seat = session.get_one(Seat, turn.seat_id)
    is_live = seat.moved_live_at is not None and seat.moved_live_at >= turn.created_at
    return is_live and not seats.asks(turn, seat) and MailContent.of(turn).is_plain


def _pushes_instead(session: Session, row: OutboxRow) -> Sequence[OutboxRow]:
    content = MailContent.of(row)
    if not (content.pushes and content.is_plain and row.kind == MailKind.TURN):
        return ()
    return session.exec(select(OutboxRow).where(col(OutboxRow.nonce).in_(content.pushes))).all()


def _talk_goes_alone(tx: Transaction, turn: OutboxRow) -> bool:
    """After a push, whether the mail must still go, for talk that the push could not carry."""
    seats.start_clock(tx, turn, seats.locked_seat(tx, turn))
    return _keep_the_rest(tx.session, turn)


def _is_stale_turn(tx: Transaction, row: OutboxRow) -> bool:
    """A first turn mail has the link and how to move, so it goes unless push was chosen instead."""
    # A row that is still `sending` may have gone already, so it must not be logged as dropped.
    was_held_up = tx.now - row.created_at >= _MOMENT and row.delivery != Delivery.SENDING
    return (
        row.kind == MailKind.TURN
        and was_held_up
        and not seats.asks(row, tx.session.get_one(Seat, row.seat_id))
        and (bool(MailContent.of(row).pushes) or _was_sent(tx.session, row, _IS_TURN))
    )


def _keep_the_rest(session: Session, turn: OutboxRow) -> bool:
    """Makes a turn mail into a mail about whatever else it carries. False if there is nothing."""
    content = MailContent.of(turn)
    if notices.first(notices.Moved, content.notices):
        turn.kind = MailKind.RECEIPT
    elif notices.first(notices.Refused, content.notices):
        turn.kind = MailKind.REFUSAL
    elif content.notices or content.confirms or seats.carries_talk(session, turn):
        turn.kind = MailKind.NOTICE
    return turn.kind != MailKind.TURN


def _can_wait(session: Session, row: OutboxRow) -> bool:
    if row.kind != MailKind.RECEIPT:
        return row.kind in NOT_URGENT
    is_plain = notices.is_plain_receipt(MailContent.of(row).notices)
    return is_plain and not seats.carries_talk(session, row)


def _is_outdated_receipt(session: Session, row: OutboxRow) -> bool:
    return row.kind == MailKind.RECEIPT and _was_sent(
        session, row, col(OutboxRow.id) > row.id, col(OutboxRow.kind).in_(_SHOW_THE_POSITION)
    )


def _was_sent(session: Session, row: OutboxRow, *such_that: Any) -> bool:
    """Whether such a mail has gone to the same address, for the same seat."""
    sent = select(OutboxRow.id).where(
        OutboxRow.address == row.address,
        OutboxRow.seat_id == row.seat_id,
        OutboxRow.delivery == Delivery.SENT,
    )
    return session.exec(sent.where(*such_that).limit(1)).first() is not None


def _awaits_new_links(session: Session, row: OutboxRow) -> bool:
    if not notices.first(notices.LinksRenewed, MailContent.of(row).notices):
        return False
    waiting = select(Seat.id).where(Seat.player_id == row.player_id, AWAITS_NEW_LINK)
    return session.exec(waiting).first() is not None
