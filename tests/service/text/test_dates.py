from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from engine import Refusal
from service.text.dates import parse_return

TOKYO = "Asia/Tokyo"
NOW = datetime(2026, 12, 24, 20, tzinfo=UTC)  # In Tokyo it is already Friday the 25th.


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("until 3 Jan", "2027-01-03"),
        ("until January 3rd 2027", "2027-01-03"),
        ("until Jan. 3, 2027", "2027-01-03"),
        ("until the 3rd of January", "2027-01-03"),
        ("until Sunday, 3 Jan", "2027-01-03"),
        ("until 2027-01-03", "2027-01-03"),
        ("１月３日まで", "2027-01-03"),
        ("2027年1月3日（日）まで", "2027-01-03"),
        ("Till MONDAY", "2026-12-28"),
        ("月曜まで", "2026-12-28"),
        ("until Friday", "2027-01-01"),
        ("土曜日まで", "2026-12-26"),
        ("来週の土曜日まで", "2027-01-02"),
        ("until tomorrow", "2026-12-26"),
        ("明日まで", "2026-12-26"),
        ("until 25 Dec", "2026-12-25"),
        ("until 1 Sept", "2027-09-01"),
        ("until 29 Feb", "2028-02-29"),
    ],
)
def test_a_named_day_lasts_to_its_end(text, day):
    back = parse_return(text, NOW, TOKYO)
    assert back.tzinfo is UTC
    assert f"{back.astimezone(ZoneInfo(TOKYO)):%Y-%m-%d %H:%M:%S}" == f"{day} 23:59:59"


@pytest.mark.parametrize(("text", "days"), [("10 days", 10), ("for 2 weeks", 14), ("3日間", 3)])
def test_a_length_counts_from_now(text, days):
    assert parse_return(text, NOW, TOKYO) == NOW + timedelta(days=days)


@pytest.mark.parametrize(
    ("text", "next_day"),
    [("until 3 April", "2027-04-04T00:00-04:00"), ("until 4 Sep", "2027-09-05T01:00-03:00")],
)
def test_a_day_ends_rightly_where_the_clocks_change_at_midnight(text, next_day):
    back = parse_return(text, NOW, "America/Santiago")
    assert back + timedelta(seconds=1) == datetime.fromisoformat(next_day)


@pytest.mark.parametrize(
    ("rule", "texts"),
    [
        ("ambiguous-date", ["3/4", "until 3.4.", "until 3/4/2027", "1/3まで"]),
        ("date-past", ["until 24 Dec", "until 1 Nov", "until 2020-01-01", "until yesterday"]),
        ("bad-date", ["", "until someday", "until 30 Feb", "until Monday 3 Jan", "0 days"]),
        ("bad-date", ["until 9999-12-31", "until 0000-01-01", "until ٣ Jan", "3日まで", "0月1日"]),
    ],
)
def test_refusals(rule, texts):
    for text in texts:
        with pytest.raises(Refusal) as refused:
            parse_return(text, NOW, TOKYO)
        assert (refused.value.rule, refused.value.details["text"]) == (rule, text)


def test_a_day_just_before_new_year_is_past_in_january():
    with pytest.raises(Refusal, match="date-past") as refused:
        parse_return("until 30 Dec", datetime(2027, 1, 2, tzinfo=UTC), "UTC")
    assert refused.value.details["date"] == "2026-12-30"
