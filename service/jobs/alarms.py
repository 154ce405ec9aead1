"""A seat's due time has come: a bot moves, a reminder goes out, or time is up."""

from datetime import timedelta

from sqlmodel import select

from service.inbox.rulings import next_in_line
from service.matches import life_cycle
from service.matches.clocks import clock_of, plays_itself
from service.matches.deadlines import has_stand_in, remind, time_is_up
from service.matches.locked import LockedMatch
from service.matches.positions import position_of
from service.matches.seating import seating_of
from service.runtime.retries import Due, count_try, retried_on_failure
from service.runtime.site import Job, Site
from service.runtime.transaction import transaction
from service.store import Seat

_MOMENT = timedelta(seconds=1)
_DUE = Due(Seat, select(Seat), Seat.player)

Thought = tuple[str, str]
"""A prompt's key, and the move that the bot has chosen for it."""


def handle_alarm(site: Site, seat_id: int | None = None) -> None:
    """Attend to this seat, or with no id to the one that has been due longest."""
    with transaction(site, durable=False) as tx:
        seat = _DUE.lock(tx.session, tx.now, seat_id)
        has_tries_left = seat and count_try(tx.session, seat, tx.now)
    if seat is None:
        return
    if has_tries_left:
        with retried_on_failure(site, Seat, seat.id):
            thought = _think(site, seat)
            with transaction(site) as tx:
                table = LockedMatch.lock(tx, seat.match_id)
                _attend(table, table.seat(seat.id), thought)
    if seat_id is None:
        site.wake(Job.ALARM)


def _think(site: Site, seat: Seat) -> Thought | None:
    """Outside any lock, so that no human's move waits for a bot to make up its mind."""
    if seat.awaited is None or seat.number is None:
        return None
    with site.store.read() as session:
        seating, now = seating_of(session, seat.match_id), site.now()
        match = seating.match
        if not plays_itself(seat):
            expiry = clock_of(match, seat, seating.downtime, now).expiry
            if not has_stand_in(match) or expiry > now:
                return None
        position = position_of(session, match, seating.seats)
    prompt = position.prompts.get(seat.number)
    return (prompt.key, position.bot_move(seat.number)) if prompt else None


def _attend(table: LockedMatch, seat: Seat, thought: Thought | None) -> None:
    tx = table.tx
    seat.tries = 0
    is_bots_turn = seat.awaited and plays_itself(seat)
    if not (is_bots_turn or seat.clock_from):
        seat.due_at = None
        return
    seat.due_at = tx.now + _MOMENT  # unless something below knows better
    if _has_mail_waiting(table, seat):
        return
    move = thought[1] if thought and thought[0] == seat.awaited else None
    if is_bots_turn:
        if move:
            life_cycle.make_move(table, seat, move, "bot" if seat.bot else "stand-in")
        return
    clock = clock_of(table.match, seat, tx.uptime.downtime, tx.now)
    if clock.expiry > tx.now:
        remind(table, seat, clock)
    elif clock.expiry <= tx.uptime.vouched:
        time_is_up(table, seat, move)


def _has_mail_waiting(table: LockedMatch, seat: Seat) -> bool:
    """A move that arrived in time always beats the deadline."""
    if seat.bot:
        return False
    session = table.tx.session
    session.flush()
    # The full lock waits for an inbox row that is being stored at this very moment.
    session.refresh(seat, ["id"], with_for_update={"of": Seat})
    return bool(next_in_line(session, seat))
