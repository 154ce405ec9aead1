"""Time zones by name. Text is only ever looked up in a table, never opened as a path."""

import re
import unicodedata
from collections import defaultdict
from datetime import datetime, timedelta
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from babel import Locale

from service.messages import refusals
from service.text.normalize import clip, normalize


def _rows(name: str) -> list[list[str]]:
    # The tzdata package rather than the system's copy, so that every process knows the same names.
    lines = files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]


# IANA's signs are the reverse of everyone else's: nine hours ahead of UTC is Etc/GMT-9.
_OFFSETS = {f"{hours:+}:00": f"Etc/GMT{-hours:+}" for hours in range(-12, 15) if hours} | {
    "+0:00": "UTC",
    "-0:00": "UTC",
    # IANA has no plain offsets between the hours. These places keep theirs all year.
    "+3:30": "Asia/Tehran",
    "+4:30": "Asia/Kabul",
    "+5:30": "Asia/Kolkata",
    "+5:45": "Asia/Kathmandu",
    "+6:30": "Asia/Yangon",
    "+9:30": "Australia/Darwin",
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+−]) ?0?([0-9]{1,2}?)(?::?([0-9]{2}))?")

ZONES = tuple(sorted({row[2] for row in _rows("zone.tab")} | set(_OFFSETS.values())))
"""Every name that `parse_zone` can return."""

_UTC = ("Etc/UTC", "Etc/GMT")
_NICKNAMES = dict.fromkeys(("JST", "日本", "日本時間", "日本標準時"), "Asia/Tokyo")

# Each of these stands for several zones, or for half of one zone's year, so it earns only a hint.
_ABBREVIATIONS = {
    abbreviation: zone
    for zone, abbreviations in {
        "America/New_York": ("est", "edt", "et", "eastern"),
        "America/Chicago": ("cst", "cdt", "ct", "central"),
        "America/Denver": ("mst", "mdt", "mt", "mountain"),
        "America/Los_Angeles": ("pst", "pdt", "pt", "pacific"),
        "Asia/Kolkata": ("ist",),
        "Australia/Sydney": ("aest", "aedt"),
        "Europe/London": ("bst", "uk"),
        "Europe/Paris": ("cest",),
    }.items()
    for abbreviation in abbreviations
}
_POPULOUS = (
    *("America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"),
    *("Europe/London", "Europe/Paris", "Europe/Athens", "Australia/Sydney", "Pacific/Auckland"),
    *("Asia/Tokyo", "Asia/Shanghai", "Asia/Kolkata", "America/Sao_Paulo", "America/Halifax"),
    *("Australia/Adelaide", "America/St_Johns", "America/Anchorage", "Pacific/Honolulu"),
    *_OFFSETS.values(),
)
_NAMED_BY_REGION = ("Australia/", "Brazil/", "Canada/", "Chile/", "Etc/", "Mexico/", "US/")


def parse_zone(text: str) -> str:
    """The IANA name for `asia/tokyo`, `new york`, `東京`, `UTC+9` or a former name.

    Refuses with `unknown-zone` (text, nearest: one of `ZONES`, or `None`).
    """
    shown = clip(text)
    key = _key(shown)
    if key in _ABBREVIATIONS:
        raise refusals.UnknownZone(text=shown, nearest=_ABBREVIATIONS[key])
    known = _spellings()
    if zone := known.get(key) or _at_offset(key):
        return zone
    close = get_close_matches(key, known, n=1, cutoff=0.8)
    raise refusals.UnknownZone(text=shown, nearest=known[close[0]] if close else None)


def likely_zone(offset: timedelta | None, now: datetime) -> str | None:
    """A large city that keeps this offset today. Many programs write UTC wherever they are."""
    if not offset:
        return None
    return next(
        (zone for zone in _POPULOUS if now.astimezone(ZoneInfo(zone)).utcoffset() == offset), None
    )


def short_name(zone: str) -> str:
    """What a player can type for it: `New York`, `UTC+9`."""
    offset = next((offset for offset, each in _OFFSETS.items() if each == zone), None)
    if offset and zone.startswith("Etc/"):
        return f"UTC{offset.removesuffix(':00')}"
    return zone.rpartition("/")[2].replace("_", " ")


def _key(name: str) -> str:
    decomposed = unicodedata.normalize("NFD", normalize(name).lower())
    return re.sub("[\u0300-\u036f]", "", decomposed).replace("_", " ")


def _at_offset(key: str) -> str | None:
    found = _OFFSET.fullmatch(key)
    if not found:
        return None
    sign, hours, minutes = found.groups("00")
    return _OFFSETS.get(f"{'+' if sign == '+' else '-'}{int(hours)}:{minutes}")


@cache
def _spellings() -> dict[str, str]:
    names = _full_names()
    full = {_key(name): zone for name, zone in (names | _NICKNAMES).items()}
    return _unique_cities(names) | full


def _full_names() -> dict[str, str]:
    """Browsers still report former names, such as Asia/Calcutta."""
    links = {row[2]: row[1] for row in _rows("tzdata.zi") if row[0] == "L"}
    former = {name: zone for name, zone in links.items() if zone in ZONES}
    utc = {name: "UTC" for name, zone in links.items() if zone in _UTC}
    return former | utc | dict.fromkeys(_UTC, "UTC") | {zone: zone for zone in ZONES}


def _unique_cities(names: dict[str, str]) -> dict[str, str]:
    in_japanese = Locale("ja").time_zones
    cities = defaultdict(set)
    for name, zone in names.items():
        is_current_place = name == zone and not name.startswith("Etc/")
        if is_current_place or not name.startswith(_NAMED_BY_REGION):
            cities[_key(name.rpartition("/")[2])].add(zone)
        if city := in_japanese.get(name, {}).get("city"):
            cities[_key(city)].add(zone)
    return {city: zones.pop() for city, zones in cities.items() if len(zones) == 1}
