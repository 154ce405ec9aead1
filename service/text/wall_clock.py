"""From a clock on the wall, which skips and repeats hours, to moments in UTC."""

from bisect import bisect_left
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo


def local_day(moment: datetime, zone: str) -> date:
    return moment.astimezone(ZoneInfo(zone)).date()


def moments_at(day: date, minutes: int, zone: str) -> tuple[datetime, datetime]:
    """The first and the last moment at which the clock shows so many minutes after midnight.

    They differ in a repeated hour. For a skipped time, both are the moment of the jump.
    """
    place = ZoneInfo(zone)
    wall = datetime.combine(day, time()) + timedelta(minutes=minutes)
    first, last = (wall.replace(tzinfo=place, fold=fold).astimezone(UTC) for fold in (0, 1))
    if first <= last:
        return first, last

    def shown_after(seconds: int) -> datetime:
        return (last + timedelta(seconds=seconds)).astimezone(place).replace(tzinfo=None)

    gap = range(int((first - last).total_seconds()))
    jump = last + timedelta(seconds=bisect_left(gap, wall, key=shown_after))
    return jump, jump
