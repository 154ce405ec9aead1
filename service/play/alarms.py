"""A seat's due time has come: a bot moves, a reminder goes out, or time is up."""

from datetime import timedelta

from sqlmodel import select

from service.play import course, lobby
from service.play.clocks import MISSES_BEFORE_STAND_IN, Clock, clock_of, plays_itself
from service.play.leases import Due, lease, trying
from service.play.owed import remark
from service.play.positions import position_of
from service.play.rations import INVITATIONS, approach
from service.play.rulings import next_in_line
from service.play.seating import seating_of
from service.play.site import Job, Site
from service.play.table import Table
from service.play.work import working
from service.store import AtDeadline, Kind, MatchRow, Seat, Standing, Status

_MOMENT = timedelta(seconds=1)
_DUE = Due(Seat, select(Seat), Seat.player)

Thought = tuple[str, str]
"""A prompt's key, and the move that the bot has chosen for it."""


def ring(site: Site, seat_id: int | None = None) -> None:
    """Attend to this seat, or with no id to the one that has been due longest."""
    with working(site, durable=False) as work:
        seat = _DUE.lock(work.session, work.now, seat_id)
        has_tries_left = seat and lease(work.session, seat, work.now)
    if seat is None:
        return
    if has_tries_left:
        with trying(site, Seat, seat.id):
            thought = _think(site, seat)
            with working(site) as work:
                table = Table.lock(work, seat.match_id)
                _attend(table, table.seat(seat.id), thought)
    if seat_id is None:
        site.wake(Job.RING)


def _think(site: Site, seat: Seat) -> Thought | None:
    """Outside any lock, so that no human's move waits for a bot to make up its mind."""
    if seat.awaited is None or seat.number is None:
        return None
    with site.store.read() as session:
        seating, now = seating_of(session, seat.match_id), site.now()
        match = seating.match
        if not plays_itself(seat):
            expiry = clock_of(match, seat, seating.downtime, now).expiry
            if not _has_stand_in(match) or expiry > now:
                return None
        position = position_of(session, match, seating.seats)
    prompt = position.prompts.get(seat.number)
    return (prompt.key, position.bot_move(seat.number)) if prompt else None


def _attend(table: Table, seat: Seat, thought: Thought | None) -> None:
    work = table.work
    seat.tries = 0
    is_bots_turn = seat.awaited and plays_itself(seat)
    if not (is_bots_turn or seat.clock_from):
        seat.due_at = None
        return
    seat.due_at = work.now + _MOMENT  # unless something below knows better
    if _has_mail_waiting(table, seat):
        return
    move = thought[1] if thought and thought[0] == seat.awaited else None
    if is_bots_turn:
        if move:
            course.make_move(table, seat, move, "bot" if seat.bot else "stand-in")
        return
    clock = clock_of(table.match, seat, work.uptime.downtime, work.now)
    if clock.expiry > work.now:
        _remind(table, seat, clock)
    elif clock.expiry <= work.uptime.vouched:
        _time_is_up(table, seat, move)


def _has_mail_waiting(table: Table, seat: Seat) -> bool:
    """A move that arrived in time always beats the deadline."""
    if seat.bot:
        return False
    session = table.work.session
    session.flush()
    # The full lock waits for an inbox row that is being stored at this very moment.
    session.refresh(seat, ["id"], with_for_update={"of": Seat})
    return bool(next_in_line(session, seat))


def _remind(table: Table, seat: Seat, clock: Clock) -> None:
    """However many reminders are overdue, one is sent."""
    work, player = table.work, seat.player
    overdue = sum(moment <= work.now for moment in clock.reminders)
    if overdue > seat.reminders and player:
        seat.reminders = overdue
        if table.match.status == Status.INVITING:
            is_wanted = approach(work.session, player, INVITATIONS, work.now) is not None
        else:
            is_wanted = player.digest_at is None
        if is_wanted:
            table.tell(seat, Kind.REMINDER)
    seat.due_at = clock.next_due(seat.reminders)


def _time_is_up(table: Table, seat: Seat, move: str | None) -> None:
    match = table.match
    if match.status == Status.INVITING:
        if seat.standing == Standing.INVITED:
            lobby.leave(table, seat, Standing.LAPSED)
        else:
            course.cancel(table, remark("never-began"))
    elif match.turn_limit is None or match.at_deadline == AtDeadline.WAIT:
        course.shelve(table)
    elif match.at_deadline == AtDeadline.FORFEIT:
        table.tell(seat, Kind.NOTICE, remark("forfeited"))
        course.resign(table, seat, "forfeit")
    elif move:
        _stand_in(table, seat, move)


def _stand_in(table: Table, seat: Seat, move: str) -> None:
    seat.misses += 1
    if course.is_deserted(table):
        course.shelve(table)
        return
    if seat.misses == MISSES_BEFORE_STAND_IN:
        table.announce("absent", seat)
        table.tell(seat, Kind.NOTICE, remark("stand-in-took-over"))
    course.make_move(table, seat, move, "stand-in")


def _has_stand_in(match: MatchRow) -> bool:
    return match.turn_limit is not None and match.at_deadline == AtDeadline.STAND_IN
