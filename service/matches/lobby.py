"""A match that has not begun: who is invited, who has answered, and when it starts."""

from sqlmodel import col, select

from engine.registry import game_named
from service.matches import life_cycle
from service.matches.clocks import clear_clock
from service.matches.locked import LockedMatch
from service.matches.names import distinct_name, use_own_name
from service.messages import notices
from service.players.lookup import have_played
from service.runtime.mail_limits import (
    CHANGE_OF_MIND_LIMIT,
    INVITATION_LIMIT,
    reset_ignored_mail,
    take_invitation,
)
from service.runtime.tokens import new_nonce
from service.store import Delivery, MailKind, OutboxRow, Player, Seat, Standing

UNANSWERED = (Standing.HELD, Standing.OPEN, Standing.INVITED)
MOST_SEATS = 50
"""A seat that leaves the table keeps its row, since mails name it. This bounds those rows."""


def count(match: LockedMatch, *standings: Standing) -> int:
    return sum(seat.standing in standings for seat in match.players)


def open_seat(match: LockedMatch) -> Seat | None:
    return next((seat for seat in match.players if seat.standing == Standing.OPEN), None)


def next_number(match: LockedMatch) -> int:
    return max((seat.number or 0 for seat in match.players), default=-1) + 1


def has_room(match: LockedMatch) -> bool:
    return count(match, Standing.JOINED, *UNANSWERED) < game_named(match.row.game).players[-1]


def could_start(match: LockedMatch) -> bool:
    return count(match, Standing.JOINED) in game_named(match.row.game).players


def invite(match: LockedMatch, seat: Seat, by: Seat | None) -> bool:
    """Says whether a mail goes. `by` is `None` for the host, whose invitations have no limit."""
    tx, player = match.tx, seat.player
    assert player
    await_answer(match, seat)
    friend_id = _friend_id(match, player) if by else None
    if friend_id:  # a stranger who types an address learns no name until its owner joins
        use_own_name(match, seat)
    if by is None or (
        player.takes_mail
        and take_invitation(tx, player, INVITATION_LIMIT, by.player, friend_id=friend_id)
    ):
        match.notify(seat, MailKind.INVITATION, notices.Invited(by.name if by else None))
        return True
    seat.reminders = 1  # as if sent, so that none follows
    # Whether they said `stop`, bounced or were asked too often is their own business.
    match.notify(by, MailKind.NOTICE, notices.NotInvited(name=seat.name))
    return False


def await_answer(match: LockedMatch, seat: Seat) -> None:
    seat.standing = Standing.INVITED
    restart_clock(match, seat)


def restart_clock(match: LockedMatch, seat: Seat) -> None:
    clear_clock(seat)
    match.start_clock(seat)
    match.changed()


def join(match: LockedMatch, seat: Seat) -> None:
    if seat.player and seat.standing != Standing.HELD:
        reset_ignored_mail(match.tx.session, seat.player, _friend_id(match, seat.player))
    seat.standing = Standing.JOINED
    clear_clock(seat)
    match.changed()
    if seat is match.starter:
        restart_clock(match, seat)
        for other in match.seats:
            if other.standing == Standing.HELD:
                invite(match, other, by=seat)
    if count(match, Standing.JOINED) == len(match.players) and could_start(match):
        life_cycle.begin(match)
    elif seat is not match.starter and not count(match, *UNANSWERED):
        _tell_starter(match, "joined", seat)


def leave(match: LockedMatch, seat: Seat, standing: Standing) -> None:
    """The seat has declined, or its invitation has lapsed."""
    seat.standing = standing
    clear_clock(seat)
    match.changed()
    if seat is match.starter:
        life_cycle.cancel(match, notices.CalledOff(name=seat.name))
    elif seat.was_open and len(match.seats) < MOST_SEATS:
        reopen(match, seat)
        _tell_starter(match, "left", seat)
    else:
        _tell_starter(match, standing, seat)


def remove_erased(match: LockedMatch, seat: Seat) -> None:
    """Nobody can ask them again, so the match no longer counts on them."""
    was_expected = seat.standing in (Standing.JOINED, *UNANSWERED)
    if seat is match.starter or (seat.was_open and was_expected):
        leave(match, seat, Standing.DECLINED)
        return
    withdraw(match, seat)
    if was_expected:
        _tell_starter(match, "gone", seat)


def withdraw(match: LockedMatch, seat: Seat) -> None:
    """Take a seat off the table. An invitation that has not gone out yet never does."""
    seat.standing, seat.number = Standing.WITHDRAWN, None
    clear_clock(seat)
    match.changed()
    unsent = select(OutboxRow).where(
        OutboxRow.player_id == seat.player_id,
        OutboxRow.seat_id == seat.id,
        col(OutboxRow.due_at).is_not(None),
        col(OutboxRow.delivery).in_((Delivery.WAITING, Delivery.DEFERRED)),
    )
    # A sender locks the mail and then the seat, so waiting for one here could deadlock.
    for mail in match.tx.session.exec(unsent.with_for_update(skip_locked=True)).all():
        mail.delivery, mail.due_at = Delivery.DROPPED, None
        mail.error = "The invitation was withdrawn"


def reopen(match: LockedMatch, seat: Seat) -> None:
    """Put an open seat in this one's place. It is a new row, which no old link or mail opens."""
    fresh = Seat(
        match_id=match.row.id,
        nonce=new_nonce(),
        number=seat.number,
        name="",
        standing=Standing.OPEN,
    )
    seat.number = None
    match.seats.append(fresh)
    match.tx.session.flush()


def take_place_of(match: LockedMatch, seat: Seat, free: Seat) -> None:
    """Someone who was off the table comes back to an open seat, and keeps their link."""
    seat.number, seat.was_open = free.number, True
    seat.name = distinct_name(match, seat.name, seat)
    withdraw(match, free)


def _friend_id(match: LockedMatch, player: Player) -> int | None:
    """The starter, unless they are a stranger to this player, or are this player."""
    starter = match.starter.player
    if starter and starter is not player and have_played(match.tx.session, player, starter):
        return starter.id
    return None


def _tell_starter(match: LockedMatch, answer: str, seat: Seat) -> None:
    tx, is_listening = match.tx, match.starter.standing == Standing.JOINED
    if is_listening and CHANGE_OF_MIND_LIMIT.take(tx.session, seat.id, tx.now) is not None:
        news = notices.GuestAnswered(name=seat.name, answer=answer, can_start=could_start(match))
        match.notify(match.starter, MailKind.NOTICE, news)
