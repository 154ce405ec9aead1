"""Reminding a player, and what happens when their time is up."""

from service.matches import life_cycle, lobby
from service.matches.clocks import MISSES_BEFORE_STAND_IN, Clock
from service.matches.locked import LockedMatch
from service.runtime.pending_mail import remark
from service.runtime.rate_limits import INVITATION_LIMIT, take_unrequested_mail
from service.store import AtDeadline, MailKind, MatchRow, Seat, Standing, Status


def remind(table: LockedMatch, seat: Seat, clock: Clock) -> None:
    """However many reminders are overdue, one is sent."""
    tx, player = table.tx, seat.player
    overdue = sum(moment <= tx.now for moment in clock.reminders)
    if overdue > seat.reminders and player:
        seat.reminders = overdue
        if table.match.status == Status.INVITING:
            is_wanted = (
                take_unrequested_mail(tx.session, player, INVITATION_LIMIT, tx.now) is not None
            )
        else:
            is_wanted = player.digest_at is None
        if is_wanted:
            table.tell(seat, MailKind.REMINDER)
    seat.due_at = clock.next_due(seat.reminders)


def time_is_up(table: LockedMatch, seat: Seat, move: str | None) -> None:
    match = table.match
    if match.status == Status.INVITING:
        if seat.standing == Standing.INVITED:
            lobby.leave(table, seat, Standing.LAPSED)
        else:
            life_cycle.cancel(table, remark("never-began"))
    elif match.turn_limit is None or match.at_deadline == AtDeadline.WAIT:
        life_cycle.shelve(table)
    elif match.at_deadline == AtDeadline.FORFEIT:
        table.tell(seat, MailKind.NOTICE, remark("forfeited"))
        life_cycle.resign(table, seat, "forfeit")
    elif move:
        _stand_in(table, seat, move)


def _stand_in(table: LockedMatch, seat: Seat, move: str) -> None:
    seat.misses += 1
    if life_cycle.is_deserted(table):
        life_cycle.shelve(table)
        return
    if seat.misses == MISSES_BEFORE_STAND_IN:
        table.announce("absent", seat)
        table.tell(seat, MailKind.NOTICE, remark("stand-in-took-over"))
    life_cycle.make_move(table, seat, move, "stand-in")


def has_stand_in(match: MatchRow) -> bool:
    return match.turn_limit is not None and match.at_deadline == AtDeadline.STAND_IN
