from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from engine import Refusal
from service.text.zones import ZONES, parse_zone


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("asia/TOKYO", "Asia/Tokyo"),
        ("Tokyo", "Asia/Tokyo"),
        ("東京", "Asia/Tokyo"),
        ("日本", "Asia/Tokyo"),
        ("ロンドン", "Europe/London"),
        ("new york", "America/New_York"),
        ("America/New York", "America/New_York"),
        ("São Paulo", "America/Sao_Paulo"),
        ("Buenos Aires", "America/Argentina/Buenos_Aires"),
        ("Sydney", "Australia/Sydney"),
        ("Oslo", "Europe/Oslo"),
        ("Asia/Calcutta", "Asia/Kolkata"),
        ("US/Pacific", "America/Los_Angeles"),
        ("utc", "UTC"),
        ("Etc/UTC", "UTC"),
        ("UTC+00:00", "UTC"),
    ],
)
def test_a_zone_is_found(text, zone):
    assert parse_zone(text) == zone


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("UTC+9", 9),
        ("GMT+9", 9),
        ("ＵＴＣ＋９", 9),
        ("utc -5", -5),
        ("UTC-10", -10),
        ("UTC+14", 14),
        ("+0900", 9),
        ("+1000", 10),
        ("UTC+05:30", 5.5),
    ],
)
def test_an_offset_has_the_sign_that_people_mean(text, hours):
    zone = ZoneInfo(parse_zone(text))
    for month in (1, 7):
        assert datetime(2027, month, 1, tzinfo=zone).utcoffset() == timedelta(hours=hours)


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        ("CST", "America/Chicago"),
        ("EST", "America/New_York"),
        ("Europe/Londn", "Europe/London"),
        ("tokio", "Asia/Tokyo"),
        ("Mars", None),
        ("", None),
        ("UTC+99", None),
        ("../../etc/passwd", None),
        ("zone.tab", None),
        ("\0", None),
    ],
)
def test_an_unknown_zone_is_refused_with_the_nearest(text, nearest):
    with pytest.raises(Refusal, match="unknown-zone") as refused:
        parse_zone(text)
    assert refused.value.details == {"text": text.replace("\0", "\ufffd"), "nearest": nearest}


def test_every_listed_zone_loads_and_parses_as_itself():
    assert [parse_zone(ZoneInfo(zone).key) for zone in ZONES] == sorted(ZONES)
