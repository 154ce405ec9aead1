"""When a player who is away will be back."""

import re
from datetime import UTC, date, datetime, timedelta

from service.messages import refusals
from service.text.durations import read_duration
from service.text.normalize import clip, normalize
from service.text.wall_clock import local_day, moments_at

# A day this recent is more likely a slip than a plan to be away for most of a year.
_RECENT = timedelta(days=60)

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday"


def _numbered(names: str, start: int) -> dict[str, int]:
    """Each name, and each of its abbreviations down to three letters."""
    return {
        name[:length]: number
        for number, name in enumerate(names.split(), start)
        for length in range(3, len(name) + 1)
    }


_MONTHS = _numbered(_MONTH_NAMES, start=1)
_WEEKDAYS = _numbered(_WEEKDAY_NAMES, start=0) | {
    day + ending: number for number, day in enumerate("月火水木金土日") for ending in ("曜", "曜日")
}
_DAYS_AHEAD = {
    **dict.fromkeys(("yesterday", "昨日"), -1),
    **dict.fromkeys(("today", "tonight", "今日", "本日"), 0),
    **dict.fromkeys(("tomorrow", "明日", "あした"), 1),
    **dict.fromkeys(("the day after tomorrow", "明後日", "あさって"), 2),
}

_FRAME = re.compile(r"^(?:until|till?|'til|through|for) | ?まで$")
_WEEKDAY = re.compile(r"(?:this |next |(?:次|今度)の|(?P<next_week>来週の?))?(?P<name>\w+)")
_WEEKDAY_FIRST = re.compile(r"(?P<name>[a-z]+)[.,]? (?P<date>.+)")
_ORDINAL = r"(?:the )?(?P<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})\.?"
_YEAR = r"(?P<year>[12][0-9]{3})"
_CALENDAR_DATES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"{_ORDINAL} ?(?:of )?{_MONTH}(?:,? {_YEAR})?",
        rf"{_MONTH} ?{_ORDINAL}(?:,? {_YEAR})?",
        rf"{_YEAR}[-/.](?P<month>[0-9]{{1,2}})[-/.](?P<day>[0-9]{{1,2}})",
        rf"(?:{_YEAR}年 ?)?(?P<month>[0-9]{{1,2}})月 ?(?P<day>[0-9]{{1,2}})日(?: ?\(\w{{1,3}}\))?",
    )
)
_FIGURES_ONLY = re.compile(r"[0-9]{1,2}[-/.] ?[0-9]{1,2}(?:[-/.] ?[0-9]{2,4}|\.)?")


def parse_return(text: str, now: datetime, zone: str) -> datetime:
    """Read what follows `away`: `until 3 Jan`, `till Monday`, `for 2 weeks`, `1月3日まで`.

    A named day lasts to its final second in the zone, so that the result shows as that same day.
    A weekday is the first such day after today. The result is in UTC.

    Refuses with
    - `ambiguous-date` (text): figures alone, such as `3/4`, unless the year comes first
    - `date-past` (text, date: the day as understood, in ISO form)
    - `bad-date` (text): anything else
    """
    shown = clip(text)
    phrase = normalize(shown).lower()
    words = _FRAME.sub("", phrase)
    # "3日まで" is the third of the month, not three days.
    if not phrase.endswith("まで") and (length := read_duration(words)):
        return now.astimezone(UTC) + length
    if _FIGURES_ONLY.fullmatch(words):
        raise refusals.AmbiguousDate(text=shown)
    today = local_day(now, zone)
    day = _nearby_day(words, today) or _calendar_day(words, today) or _both_ways(words, today)
    if day is None:
        raise refusals.BadDate(text=shown)
    if day < today:
        raise refusals.DatePast(text=shown, date=day.isoformat())
    midnight, _ = moments_at(day + timedelta(days=1), 0, zone)
    return midnight - timedelta(seconds=1)


def _nearby_day(words: str, today: date) -> date | None:
    if words in _DAYS_AHEAD:
        return today + timedelta(days=_DAYS_AHEAD[words])
    found = _WEEKDAY.fullmatch(words)
    if not found or found["name"] not in _WEEKDAYS:
        return None
    ahead = _WEEKDAYS[found["name"]] - today.weekday()
    return today + timedelta(days=ahead + 7 if found["next_week"] or ahead <= 0 else ahead)


def _calendar_day(words: str, today: date) -> date | None:
    found = next(filter(None, (pattern.fullmatch(words) for pattern in _CALENDAR_DATES)), None)
    if not found:
        return None
    month, day = _MONTHS.get(found["month"]) or int(found["month"]), int(found["day"])
    if found["year"]:
        return _real_date(int(found["year"]), month, day)
    candidates = (_real_date(today.year + years, month, day) for years in range(-1, 5))
    return next((each for each in candidates if each and each >= today - _RECENT), None)


def _both_ways(words: str, today: date) -> date | None:
    """A day such as `Monday 4 Jan`, if its two halves agree."""
    found = _WEEKDAY_FIRST.fullmatch(words)
    if not found:
        return None
    day = _calendar_day(found["date"], today)
    return day if day and day.weekday() == _WEEKDAYS.get(found["name"]) else None


def _real_date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
