"""Stopping and starting one seat's clock, within the allowance that each match gives."""

from datetime import datetime, timedelta

from service.matches.clocks import AWAY_ALLOWANCE, away_left, clock_of, stopped_for
from service.matches.locked import LockedMatch
from service.messages import events
from service.store import Seat


def allowance_left(seat: Seat, now: datetime) -> timedelta:
    """How long an absence that began now could last. It would replace the present one."""
    return AWAY_ALLOWANCE - timedelta(seconds=seat.away_seconds) + away_left(seat, now)


def go_away(match: LockedMatch, seat: Seat, until: datetime) -> None:
    now = match.tx.now
    granted = min(until - now, allowance_left(seat, now))
    if granted > timedelta() and not seat.resigned:
        _set_absence(match, seat, granted)
        match.log(events.Away(until=(now + granted).isoformat()), seat)


def carry_absence_over(match: LockedMatch, seat: Seat) -> None:
    """For a match that begins or wakes after its player said `away`."""
    if seat.player and seat.player.away_until and not away_left(seat, match.tx.now):
        go_away(match, seat, seat.player.away_until)


def come_back(match: LockedMatch, seat: Seat) -> None:
    if away_left(seat, match.tx.now):
        _set_absence(match, seat, timedelta())
        match.log(events.Back(), seat)


def extend_clock(match: LockedMatch, seat: Seat, more: timedelta) -> None:
    seat.extra_seconds += more.total_seconds()
    tx, limit = match.tx, match.row.turn_limit
    # Only a much later deadline gets another reminder, or `give 1s` would be a free nudge.
    if limit and more >= limit / 8:
        clock = clock_of(match.row, seat, tx.downtime, tx.now)
        past = sum(moment <= tx.now for moment in clock.reminders)
        seat.reminders = min(seat.reminders, max(past, 1))
    match.reschedule(seat)


def pause(match: LockedMatch, until: datetime | None) -> None:
    """Stop every clock at no cost to anyone's allowance, or with `None` start them again."""
    row, now = match.row, match.tx.now
    before = [stopped_for(row, seat, now) for seat in match.players]
    row.paused_until = until
    match.log(events.Paused(until=until.isoformat() if until else None))
    for seat, was_stopped_for in zip(match.players, before, strict=True):
        if seat.clock_from:
            extend_clock(match, seat, stopped_for(row, seat, now) - was_stopped_for)


def _set_absence(match: LockedMatch, seat: Seat, length: timedelta) -> None:
    now = match.tx.now
    was_stopped_for = stopped_for(match.row, seat, now)
    seat.away_seconds += (length - away_left(seat, now)).total_seconds()
    seat.away_until = now + length if length else None
    if seat.clock_from:
        extend_clock(match, seat, stopped_for(match.row, seat, now) - was_stopped_for)
