"""Durations, time zones, sleep hours and dates, as people write them in English and Japanese."""

from service.play.times.dates import parse_return
from service.play.times.durations import parse_duration, parse_limit, read_duration
from service.play.times.sleep import Sleep, parse_sleep
from service.play.times.zones import ZONES, parse_zone

__all__ = [
    "ZONES",
    "Sleep",
    "parse_duration",
    "parse_limit",
    "parse_return",
    "parse_sleep",
    "parse_zone",
    "read_duration",
]
