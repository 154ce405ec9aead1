"""When a seat is reminded, and when its time is up. Worked out afresh, never stored."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from service.store import AtDeadline, MatchRow, Player, Seat, Standing, Status
from service.text.sleep_hours import parse_sleep

AWAY_ALLOWANCE = timedelta(days=30)

_INVITATION_LASTS = timedelta(days=7)
_LOBBY_LASTS = timedelta(days=14)
_LAST_REMINDER = timedelta(hours=6)
_AFTER_WAKING = timedelta(hours=2)
# Mail servers that found us down try again in their own time, often half an hour later.
_REDELIVERY = timedelta(hours=1)
_REMINDERS_WITHOUT_LIMIT = tuple(timedelta(days=days) for days in (2, 5, 12, 26))
_SHELVE_AFTER = timedelta(days=60)


@dataclass(frozen=True)
class Clock:
    """`deadline` is what players are shown. At `expiry` the service stops waiting."""

    reminders: tuple[datetime, ...]
    deadline: datetime | None
    expiry: datetime
    # When the turn's own time is spent, and any reserve begins to run.
    reserve_from: datetime | None = None

    def next_due(self, reminders_sent: int) -> datetime:
        return min((*self.reminders[reminders_sent:], self.expiry))


def awake(player: Player | None, moment: datetime) -> datetime:
    """The moment itself, or the end of the sleep that it falls in."""
    if player and player.zone and player.sleep and (sleep := parse_sleep(player.sleep)):
        return sleep.next_waking(moment, player.zone)
    return moment


def away_left(seat: Seat, now: datetime) -> timedelta:
    return max(seat.away_until - now, timedelta()) if seat.away_until else timedelta()


def stopped_for(match: MatchRow, seat: Seat, now: datetime) -> timedelta:
    """How much longer this seat's clock stands still, by an absence or a pause."""
    return max(away_left(seat, now), (match.paused_until or now) - now)


def clock_of(match: MatchRow, seat: Seat, downtime: float, now: datetime) -> Clock:
    """A clock that has not started is shown as if it started now."""
    start = seat.clock_from or now + stopped_for(match, seat, now)
    start += timedelta(seconds=seat.extra_seconds)
    lost = timedelta(seconds=downtime - seat.downtime_before if seat.clock_from else 0)
    if match.status == Status.INVITING:
        return _lobby_clock(seat, start + lost)
    limit = match.turn_limit
    if limit is None:
        return _clock_without_limit(seat, (), None, start + lost)
    if lost:
        lost += min(limit / 20, _REDELIVERY)
    end, margin = start + lost + limit, min(limit, _AFTER_WAKING)
    deadline = reserve_from = _outside_sleep(seat.player, end, margin)
    warning = min(limit / 8, _LAST_REMINDER)
    moments = [end - limit / 2]
    if reserve := _unspent_reserve(match, seat):
        deadline = _outside_sleep(seat.player, reserve_from + reserve, margin)
        moments += [reserve_from - warning] if reserve > 2 * warning else []
    reminders = tuple(max(at, match.paused_until or at) for at in (*moments, deadline - warning))
    if match.at_deadline == AtDeadline.WAIT:
        clock = _clock_without_limit(seat, reminders, deadline, deadline)
        return replace(clock, reserve_from=reserve_from)
    return Clock(_when_present(seat, reminders), deadline, deadline, reserve_from)


def reserve_left(match: MatchRow, seat: Seat, downtime: float, now: datetime) -> timedelta:
    left = _unspent_reserve(match, seat)
    begins = left and seat.clock_from and clock_of(match, seat, downtime, now).reserve_from
    if not begins:
        return left
    # A clock that stands still has been given the whole of that time in advance.
    overdue = now + stopped_for(match, seat, now) - begins
    return left - min(max(overdue, timedelta()), left)


def spend_reserve(match: MatchRow, seat: Seat, downtime: float, now: datetime) -> None:
    """For a turn that is over, before its clock is cleared."""
    left = reserve_left(match, seat, downtime, now)
    seat.reserve_spent += (_unspent_reserve(match, seat) - left).total_seconds()


def start_clock(match: MatchRow, seat: Seat, downtime: float, now: datetime) -> None:
    seat.due_at = clock_of(match, seat, downtime, now).next_due(seat.reminders)
    seat.extra_seconds += stopped_for(match, seat, now).total_seconds()
    seat.clock_from, seat.downtime_before = now, downtime


def unstart_clock(seat: Seat, now: datetime) -> None:
    """Undo `start_clock`. Time that the others have given is kept."""
    given = max(seat.extra_seconds - stopped_for(seat.match, seat, now).total_seconds(), 0)
    clear_clock(seat)
    seat.extra_seconds = given


def clear_clock(seat: Seat) -> None:
    seat.clock_from = seat.due_at = None
    seat.extra_seconds = seat.reminders = seat.tries = 0


def _unspent_reserve(match: MatchRow, seat: Seat) -> timedelta:
    return timedelta(seconds=(match.reserve_seconds or 0) - seat.reserve_spent)


def _lobby_clock(seat: Seat, start: datetime) -> Clock:
    if seat.standing != Standing.INVITED:
        return Clock((), None, start + _LOBBY_LASTS)
    lapse = _outside_sleep(seat.player, start + _INVITATION_LASTS, _AFTER_WAKING)
    return Clock(_when_present(seat, (start + _INVITATION_LASTS / 2,)), lapse, lapse)


def _clock_without_limit(
    seat: Seat, earlier: tuple[datetime, ...], deadline: datetime | None, since: datetime
) -> Clock:
    reminders = (*earlier, *(since + wait for wait in _REMINDERS_WITHOUT_LIMIT))
    return Clock(
        _when_present(seat, reminders), deadline, awake(seat.player, since + _SHELVE_AFTER)
    )


def _outside_sleep(player: Player | None, end: datetime, margin: timedelta) -> datetime:
    """A deadline at the very minute of waking would be as unfair as one in the night."""
    for moment in (end, end - margin):
        if (waking := awake(player, moment)) != moment:
            return waking + margin
    return end


def _when_present(seat: Seat, moments: tuple[datetime, ...]) -> tuple[datetime, ...]:
    return tuple(awake(seat.player, max(moment, seat.away_until or moment)) for moment in moments)
