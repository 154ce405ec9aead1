"""Stopping and starting one seat's clock, within the allowance that each match gives."""

from datetime import datetime, timedelta

from service.play.clocks import AWAY_ALLOWANCE, away_left, clock_of
from service.play.table import Table
from service.store import Seat


def allowance_left(seat: Seat, now: datetime) -> timedelta:
    """What an absence that began now could last. The rest of the present one is not yet spent."""
    return AWAY_ALLOWANCE - timedelta(seconds=seat.away_seconds) + away_left(seat, now)


def go_away(table: Table, seat: Seat, until: datetime) -> None:
    now = table.work.now
    granted = min(until - now, allowance_left(seat, now))
    if granted > timedelta() and not seat.resigned:
        _set_absence(table, seat, granted)
        table.announce("away", seat, until=(now + granted).isoformat())


def carry_absence_over(table: Table, seat: Seat) -> None:
    """For a match that begins or wakes after its player said `away`."""
    if seat.player and seat.player.away_until and not away_left(seat, table.work.now):
        go_away(table, seat, seat.player.away_until)


def come_back(table: Table, seat: Seat) -> None:
    if away_left(seat, table.work.now):
        _set_absence(table, seat, timedelta())
        table.announce("back", seat)


def extend_clock(table: Table, seat: Seat, more: timedelta) -> None:
    seat.extra_seconds += more.total_seconds()
    work, limit = table.work, table.match.turn_limit
    # A much later deadline gets its own last call. If any did, `give 1s` would be a free nudge.
    if limit and more >= limit / 8:
        clock = clock_of(table.match, seat, work.uptime.downtime, work.now)
        past = sum(moment <= work.now for moment in clock.reminders)
        seat.reminders = min(seat.reminders, max(past, 1))
    table.reschedule(seat)


def _set_absence(table: Table, seat: Seat, length: timedelta) -> None:
    change = length - away_left(seat, table.work.now)
    seat.away_until = table.work.now + length if length else None
    seat.away_seconds += change.total_seconds()
    if seat.clock_from:
        extend_clock(table, seat, change)
