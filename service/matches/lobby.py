"""A match that has not begun: who is invited, who has answered, and when it starts."""

from engine.registry import game_named
from service.matches import life_cycle
from service.matches.clocks import clear_clock
from service.matches.locked import LockedMatch
from service.messages import notices
from service.players.lookup import have_played
from service.runtime.rate_limits import (
    CHANGE_OF_MIND_LIMIT,
    INVITATION_LIMIT,
    reset_ignored_mail,
    take_invitation,
)
from service.store import MailKind, Player, Seat, Standing

UNANSWERED = (Standing.HELD, Standing.OPEN, Standing.INVITED)


def count(match: LockedMatch, *standings: Standing) -> int:
    return sum(seat.standing in standings for seat in match.seats)


def has_room(match: LockedMatch) -> bool:
    return count(match, Standing.JOINED, *UNANSWERED) < game_named(match.row.game).players[-1]


def could_start(match: LockedMatch) -> bool:
    return count(match, Standing.JOINED) in game_named(match.row.game).players


def invite(match: LockedMatch, seat: Seat, by: Seat | None) -> None:
    """`by` is `None` for the host, whose invitations have no rate limit."""
    tx, player = match.tx, seat.player
    assert player
    await_answer(match, seat)
    if by is None or (
        player.takes_mail
        and take_invitation(tx.session, player, INVITATION_LIMIT, tx.now, _friend_id(match, player))
    ):
        match.notify(seat, MailKind.INVITATION, notices.Invited(by.name if by else None))
    elif player.address:
        seat.reminders = 1  # as if sent, so that none follows
        # Whether they said `stop`, bounced or were asked too often is their own business.
        match.notify(by, MailKind.NOTICE, notices.NotInvited(name=seat.name))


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
    if count(match, Standing.JOINED) == len(match.seats):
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
    else:
        _tell_starter(match, standing, seat)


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
