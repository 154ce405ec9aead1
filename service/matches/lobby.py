"""A match that has not begun: who is invited, who has answered, and when it starts."""

from engine.registry import game_named
from service.matches import life_cycle
from service.matches.clocks import clear_clock
from service.matches.locked import LockedMatch
from service.players.lookup import have_played
from service.runtime.pending_mail import remark
from service.runtime.rate_limits import (
    CHANGE_OF_MIND_LIMIT,
    INVITATION_LIMIT,
    reset_ignored_mail,
    take_invitation,
)
from service.store import MailKind, Player, Seat, Standing

UNANSWERED = (Standing.HELD, Standing.OPEN, Standing.INVITED)


def count(table: LockedMatch, *standings: Standing) -> int:
    return sum(seat.standing in standings for seat in table.seats)


def has_room(table: LockedMatch) -> bool:
    return count(table, Standing.JOINED, *UNANSWERED) < game_named(table.match.game).players[-1]


def could_start(table: LockedMatch) -> bool:
    return count(table, Standing.JOINED) in game_named(table.match.game).players


def invite(table: LockedMatch, seat: Seat, by: Seat | None) -> None:
    """`by` is `None` for the host, whose invitations are not rationed."""
    tx, player = table.tx, seat.player
    assert player
    await_answer(table, seat)
    if by is None or (
        player.takes_mail
        and take_invitation(tx.session, player, INVITATION_LIMIT, tx.now, _friend(table, player))
    ):
        table.tell(seat, MailKind.INVITATION, remark("invited", by=by and by.name))
    elif player.address:
        seat.reminders = 1  # as if sent, so that none follows
        # Whether they said `stop`, bounced or were asked too often is their own business.
        table.tell(by, MailKind.NOTICE, remark("not-invited", name=seat.name))


def await_answer(table: LockedMatch, seat: Seat) -> None:
    seat.standing = Standing.INVITED
    restart_clock(table, seat)


def restart_clock(table: LockedMatch, seat: Seat) -> None:
    clear_clock(seat)
    table.start_clock(seat)
    table.changed()


def join(table: LockedMatch, seat: Seat) -> None:
    if seat.player and seat.standing != Standing.HELD:
        reset_ignored_mail(table.tx.session, seat.player, _friend(table, seat.player))
    seat.standing = Standing.JOINED
    clear_clock(seat)
    table.changed()
    if seat is table.starter:
        restart_clock(table, seat)
        for other in table.seats:
            if other.standing == Standing.HELD:
                invite(table, other, by=seat)
    if count(table, Standing.JOINED) == len(table.seats):
        life_cycle.begin(table)
    elif seat is not table.starter and not count(table, *UNANSWERED):
        _tell_starter(table, "joined", seat)


def leave(table: LockedMatch, seat: Seat, standing: Standing) -> None:
    """The seat has declined, or its invitation has lapsed."""
    seat.standing = standing
    clear_clock(seat)
    table.changed()
    if seat is table.starter:
        life_cycle.cancel(table, remark("called-off", name=seat.name))
    else:
        _tell_starter(table, standing, seat)


def _friend(table: LockedMatch, player: Player) -> Player | None:
    """The starter, unless they are a stranger to this player, or are this player."""
    starter = table.starter.player
    if starter and starter is not player and have_played(table.tx.session, player, starter):
        return starter
    return None


def _tell_starter(table: LockedMatch, answer: str, seat: Seat) -> None:
    tx, is_listening = table.tx, table.starter.standing == Standing.JOINED
    if is_listening and CHANGE_OF_MIND_LIMIT.take(tx.session, seat.id, tx.now) is not None:
        news = remark("guest-answered", name=seat.name, answer=answer, can_start=could_start(table))
        table.tell(table.starter, MailKind.NOTICE, news)
