"""Lengths of time."""

import re
from datetime import timedelta

from service.messages import refusals
from service.text.normalize import clip, normalize

LONGEST = timedelta(days=365)
NOTHING = frozenset({"none", "off", "なし", "無し", "オフ"})

_UNITS = {
    "weeks": "w|wks?|weeks?|週間?",
    "days": "d|days?|日間?",
    "hours": "h|hrs?|hours?|時間",
    "minutes": "m|mins?|minutes?|分間?",
    "seconds": "s|secs?|seconds?|秒間?",
}
_DURATION = re.compile(
    "".join(
        f"(?:(?P<{unit}>[0-9]{{1,8}}) ?(?:{spellings})(?:,? (?:and )?|と)?)?"
        for unit, spellings in _UNITS.items()
    )
)
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_IN_FIGURES = {"a": "1", "an": "1"} | {word: str(n) for n, word in enumerate(_COUNTS, start=1)}


def read_duration(text: str) -> timedelta | None:
    """Like `parse_duration`, but `None` where that refuses."""
    words = [_IN_FIGURES.get(word, word) for word in normalize(text).lower().split()]
    found = _DURATION.fullmatch(" ".join(words))
    if not found:
        return None
    length = timedelta(**{unit: int(count) for unit, count in found.groupdict("0").items()})
    return length if timedelta() < length <= LONGEST else None


def parse_duration(text: str) -> timedelta:
    """Read `2d`, `1d12h`, `a week` or `3日`, largest unit first: positive and at most a year.

    Refuses with `bad-duration` (text).
    """
    length = read_duration(text)
    if length is None:
        raise refusals.BadDuration(text=clip(text))
    return length


def parse_reserve(text: str) -> timedelta | None:
    """Read a reserve: a duration, or nothing, `0` or `none`.

    Refuses with `bad-reserve` (text).
    """
    length = read_duration(text)
    if length is None and normalize(text).lower() not in {"", "0", *NOTHING}:
        raise refusals.BadReserve(text=clip(text))
    return length


def parse_limit(text: str) -> timedelta | None:
    """Read a turn limit: a duration, or `none`, `off` or `なし`.

    Refuses with `bad-limit` (text).
    """
    if normalize(text).lower() in NOTHING | {"no limit", "unlimited", "無制限"}:
        return None
    length = read_duration(text)
    if length is None:
        raise refusals.BadLimit(text=clip(text))
    return length
