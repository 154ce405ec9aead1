"""The hours in which a player is left in peace."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from service.messages import refusals
from service.text.durations import NOTHING
from service.text.normalize import clip, normalize
from service.text.wall_clock import local_day, moments_at

MOST_HOURS = 12

_DAY = 24 * 60
_RANGE = re.compile(
    r"(?:from )?(.{1,16}?) ?(?:[-‐–—−~〜ー]|to|until|till|から) ?(.{1,16}?)(?:まで)?"
)
_TIME = re.compile(
    r"(?P<before>午前|午後)? ?(?P<hour>[0-9]{1,2})"
    r"(?:[:.時](?P<minute>[0-5][0-9])分?|(?P<half>時半)|時)?"
    r" ?(?:(?P<after>[ap])\.?m\.?)?"
)
_NAMED_TIMES = {"midnight": 0, "noon": 12 * 60, "正午": 12 * 60}


@dataclass(frozen=True)
class Sleep:
    """From `start` up to but not including `end`, in minutes after local midnight.

    When the clocks go back, a night runs from the first `start` to the last `end`, unbroken.
    """

    start: int
    end: int

    def __str__(self) -> str:
        return "-".join(f"{time // 60:02}:{time % 60:02}" for time in (self.start, self.end))

    @property
    def minutes(self) -> int:
        return (self.end - self.start) % _DAY

    def next_waking(self, moment: datetime, zone: str) -> datetime:
        """The moment itself if awake, or else the end of this sleep."""
        today = local_day(moment, zone)
        for day in (today - timedelta(days=1), today):
            start, _ = moments_at(day, self.start, zone)
            _, end = moments_at(day, self.start + self.minutes, zone)
            if start <= moment < end:
                return end
        return moment.astimezone(UTC)


def parse_sleep(text: str) -> Sleep | None:
    """Read `23-7`, `23:00-07:30`, `11pm to 7am`, `23時〜7時` or `none`.

    Refuses with `bad-sleep` (text, most_hours), also when the sleep is empty or too long.
    """
    words = normalize(text).lower()
    if words in NOTHING:
        return None
    if found := _RANGE.fullmatch(words):
        start, end = map(_minutes_after_midnight, found.groups())
        if start is not None and end is not None:
            sleep = Sleep(start, end)
            if 0 < sleep.minutes <= MOST_HOURS * 60:
                return sleep
    raise refusals.BadSleep(text=clip(text), most_hours=MOST_HOURS)


def _minutes_after_midnight(text: str) -> int | None:
    found = _TIME.fullmatch(text)
    if not found:
        return _NAMED_TIMES.get(text)
    hour = int(found["hour"])
    half_of_day = found["before"] or found["after"]
    if hour > (12 if half_of_day else 24):
        return None
    if half_of_day:
        hour = hour % 12 + (12 if half_of_day in ("p", "午後") else 0)
    minute = 30 if found["half"] else int(found["minute"] or 0)
    return (hour * 60 + minute) % _DAY
