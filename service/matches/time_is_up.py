"""Reminding a player, and what happens when their time is up."""

from sqlmodel import Session, col, select

from service.matches import life_cycle, lobby
from service.matches.clocks import Clock, clear_clock
from service.matches.locked import LockedMatch
from service.messages import events, notices
from service.runtime.mail_limits import INVITATION_LIMIT, take_unrequested_mail
from service.runtime.transaction import Transaction
from service.store import (
    MISSES_BEFORE_STAND_IN,
    AtDeadline,
    Delivery,
    LogEntry,
    MailKind,
    MatchRow,
    OutboxRow,
    Seat,
    Standing,
    Status,
)


def remind(match: LockedMatch, seat: Seat, clock: Clock) -> None:
    """However many reminders are overdue, one is sent."""
    tx, player = match.tx, seat.player
    overdue = sum(moment <= tx.now for moment in clock.reminders)
    if overdue > seat.reminders and player:
        seat.reminders = overdue
        if match.row.status == Status.INVITING:
            is_wanted = (
                take_unrequested_mail(tx.session, player, INVITATION_LIMIT, tx.now) is not None
            )
        else:
            is_wanted = player.digest_at is None
        if is_wanted:
            match.notify(seat, MailKind.REMINDER)
    seat.due_at = clock.next_due(seat.reminders)


def time_is_up(match: LockedMatch, seat: Seat, move: str | None) -> None:
    if match.row.status == Status.INVITING:
        if seat.standing == Standing.INVITED:
            lobby.leave(match, seat, Standing.LAPSED)
        else:
            life_cycle.cancel(match, notices.NeverBegan())
    elif match.row.turn_limit is None or match.row.at_deadline == AtDeadline.WAIT:
        life_cycle.shelve(match)
    elif _was_never_told(match.tx.session, seat):
        if move:
            clear_clock(seat)  # or the turn would cost them their reserve
            life_cycle.make_move(match, seat, move, "stand-in")
    elif match.row.at_deadline == AtDeadline.FORFEIT:
        match.notify(seat, MailKind.NOTICE, notices.Forfeited())
        life_cycle.resign(match, seat, events.Forfeit())
    elif move:
        _stand_in(match, seat, move)


def _stand_in(match: LockedMatch, seat: Seat, move: str) -> None:
    seat.misses += 1
    if life_cycle.is_deserted(match):
        life_cycle.shelve(match)
        return
    if seat.misses == MISSES_BEFORE_STAND_IN:
        match.log(events.Absent(), seat)
        match.notify(seat, MailKind.NOTICE, notices.StandInTookOver())
    life_cycle.make_move(match, seat, move, "stand-in")


def has_stand_in(session: Session, match: MatchRow, seat: Seat) -> bool:
    """Whether the stand-in moves when this seat's time is up."""
    if match.turn_limit is None or match.at_deadline == AtDeadline.WAIT:
        return False
    return match.at_deadline == AtDeadline.STAND_IN or _was_never_told(session, seat)


def _was_never_told(session: Session, seat: Seat) -> bool:
    """The mail for this turn failed, and not because the player's address is dead."""
    failed = select(OutboxRow.id).where(
        OutboxRow.nonce == seat.asked_in,
        OutboxRow.prompt == seat.awaited,
        OutboxRow.delivery == Delivery.FAILED,
    )
    return bool(seat.player and not seat.player.bounced and session.exec(failed).first())


def forgive_miss(tx: Transaction, seat: Seat, turn: OutboxRow) -> None:
    """A server may try for days before it bounces a mail, so its turn may already be over."""
    since = select(LogEntry.made_by).where(
        LogEntry.match_id == seat.match_id,
        col(LogEntry.number) > turn.entry,
        LogEntry.seat == seat.number,
    )
    if seat.misses and set(tx.session.exec(since)) == {"stand-in"}:
        was_absent = seat.plays_itself
        seat.misses -= 1
        if was_absent and seat.awaited:
            tx.enqueue_for(seat, "ask-again")
