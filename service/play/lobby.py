"""A match that has not begun: who is invited, who has answered, and when it starts."""

from engine.registry import game_named
from service.play import course
from service.play.clocks import clear_clock
from service.play.owed import remark
from service.play.players import have_played
from service.play.rations import CHANGES_OF_MIND, INVITATIONS, heed, solicit
from service.play.table import Table
from service.store import Kind, Player, Seat, Standing

UNANSWERED = (Standing.HELD, Standing.OPEN, Standing.INVITED)


def count(table: Table, *standings: Standing) -> int:
    return sum(seat.standing in standings for seat in table.seats)


def has_room(table: Table) -> bool:
    return count(table, Standing.JOINED, *UNANSWERED) < game_named(table.match.game).players[-1]


def could_start(table: Table) -> bool:
    return count(table, Standing.JOINED) in game_named(table.match.game).players


def invite(table: Table, seat: Seat, by: Seat | None) -> None:
    """`by` is `None` for the host, whose invitations are not rationed."""
    work, player = table.work, seat.player
    assert player
    await_answer(table, seat)
    if by is None or (
        player.takes_mail
        and solicit(work.session, player, INVITATIONS, work.now, _friend(table, player))
    ):
        table.tell(seat, Kind.INVITATION, remark("invited", by=by and by.name))
    elif player.address:
        seat.reminders = 1  # as if sent, so that none follows
        # Whether they said `stop`, bounced or were asked too often is their own business.
        table.tell(by, Kind.NOTICE, remark("not-invited", name=seat.name))


def await_answer(table: Table, seat: Seat) -> None:
    seat.standing = Standing.INVITED
    restart_clock(table, seat)


def restart_clock(table: Table, seat: Seat) -> None:
    clear_clock(seat)
    table.start_clock(seat)
    table.changed()


def join(table: Table, seat: Seat) -> None:
    if seat.player and seat.standing != Standing.HELD:
        heed(table.work.session, seat.player, _friend(table, seat.player))
    seat.standing = Standing.JOINED
    clear_clock(seat)
    table.changed()
    if seat is table.starter:
        restart_clock(table, seat)
        for other in table.seats:
            if other.standing == Standing.HELD:
                invite(table, other, by=seat)
    if count(table, Standing.JOINED) == len(table.seats):
        course.begin(table)
    elif seat is not table.starter and not count(table, *UNANSWERED):
        _tell_starter(table, "joined", seat)


def leave(table: Table, seat: Seat, standing: Standing) -> None:
    """The seat has declined, or its invitation has lapsed."""
    seat.standing = standing
    clear_clock(seat)
    table.changed()
    if seat is table.starter:
        course.cancel(table, remark("called-off", name=seat.name))
    else:
        _tell_starter(table, standing, seat)


def _friend(table: Table, player: Player) -> Player | None:
    """The starter, unless they are a stranger to this player, or are this player."""
    starter = table.starter.player
    if starter and starter is not player and have_played(table.work.session, player, starter):
        return starter
    return None


def _tell_starter(table: Table, answer: str, seat: Seat) -> None:
    work, is_listening = table.work, table.starter.standing == Standing.JOINED
    if is_listening and CHANGES_OF_MIND.take(work.session, seat.id, work.now) is not None:
        news = remark("guest-answered", name=seat.name, answer=answer, can_start=could_start(table))
        table.tell(table.starter, Kind.NOTICE, news)
