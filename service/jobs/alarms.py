"""A seat's due time has come: a bot moves, a reminder goes out, or time is up."""

from datetime import timedelta

from service.inbox.rulings import next_in_line
from service.matches import life_cycle
from service.matches.clocks import clock_of
from service.matches.locked import LockedMatch
from service.matches.positions import position_of
from service.matches.time_is_up import has_stand_in, remind, time_is_up
from service.runtime.downtime import total_downtime, up_until
from service.runtime.retries import count_try, lock_due, retried_on_failure
from service.runtime.site import Job, Site
from service.runtime.transaction import transaction
from service.store import MatchRow, Seat

_MOMENT = timedelta(seconds=1)

BotMove = tuple[str, str]
"""A prompt's key, and the move that the bot has chosen for it."""


def handle_alarm(site: Site, seat_id: int | None = None) -> None:
    """Handle this seat's alarm, or with no id the one that has been due longest."""
    with transaction(site, durable=False) as tx:
        seat = lock_due(tx.session, Seat, tx.now, seat_id)
        has_tries_left = seat and count_try(seat, tx.now)
    if seat is None:
        return
    if has_tries_left:
        with retried_on_failure(site, Seat, seat.id):
            bot_move = _choose_move(site, seat)
            with transaction(site) as tx:
                match = LockedMatch.lock(tx, seat.match_id)
                _handle(match, match.row.seat(seat.id), bot_move)
    if seat_id is None:
        site.wake(Job.ALARM)


def _choose_move(site: Site, seat: Seat) -> BotMove | None:
    """Outside any lock, so that no human's move waits for a bot to make up its mind."""
    if seat.awaited is None or seat.number is None:
        return None
    with site.store.read() as session:
        row, now = session.get_one(MatchRow, seat.match_id), site.now()
        if not seat.plays_itself:
            expiry = clock_of(row, seat, total_downtime(session), now).expiry
            if expiry > now or not has_stand_in(session, row, seat):
                return None
        position = position_of(session, row)
    prompt = position.prompts.get(seat.number)
    return (prompt.key, position.bot_move(seat.number, seat.level or "hard")) if prompt else None


def _handle(match: LockedMatch, seat: Seat, bot_move: BotMove | None) -> None:
    tx = match.tx
    seat.tries = 0
    is_bots_turn = seat.awaited and seat.plays_itself
    if not (is_bots_turn or seat.clock_from):
        seat.due_at = None
        return
    seat.due_at = tx.now + _MOMENT  # look again soon, unless a later step sets it
    if _has_mail_waiting(match, seat):
        return
    move = bot_move[1] if bot_move and bot_move[0] == seat.awaited else None
    if is_bots_turn:
        if move:
            life_cycle.make_move(match, seat, move, "bot" if seat.bot else "stand-in")
        return
    # In this order: a sweep between the two must not end an outage that the clock has not counted.
    counted_until = up_until(tx.session, tx.site.config, tx.now)
    clock = clock_of(match.row, seat, tx.downtime, tx.now)
    if clock.expiry > tx.now:
        remind(match, seat, clock)
    elif clock.expiry <= counted_until:
        time_is_up(match, seat, move)


def _has_mail_waiting(match: LockedMatch, seat: Seat) -> bool:
    """A move that arrived in time always beats the deadline."""
    if seat.bot:
        return False
    session = match.tx.session
    session.flush()
    # The full lock waits for an inbox row that is being stored at this very moment.
    session.refresh(seat, ["id"], with_for_update={"of": Seat})
    return bool(next_in_line(session, seat))
