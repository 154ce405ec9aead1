from datetime import UTC, datetime, timedelta

import pytest

from engine import Refusal
from service.text.sleep_hours import Sleep, parse_sleep


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("23-7", "23:00-07:00"),
        ("23:00 – 07:30", "23:00-07:30"),
        ("11pm to 7am", "23:00-07:00"),
        ("from 12 a.m. until 12 PM", "00:00-12:00"),
        ("midnight to 6.30am", "00:00-06:30"),
        ("22-24", "22:00-00:00"),
        ("23時〜7時", "23:00-07:00"),
        ("２３時～７時半", "23:00-07:30"),
        ("午後11時から午前6時45分まで", "23:00-06:45"),
    ],
)
def test_sleep_hours_are_read_and_shown(text, shown):
    assert str(parse_sleep(text)) == shown
    assert parse_sleep(shown) == parse_sleep(text)


def test_none_means_no_sleep_hours():
    assert parse_sleep("None") is None


@pytest.mark.parametrize("text", ["", "23", "7-7", "7-23", "11-7", "25-7", "23:60-7", "13pm-7am"])
def test_bad_sleep_hours_are_refused(text):
    with pytest.raises(Refusal, match="bad-sleep"):
        parse_sleep(text)


@pytest.mark.parametrize(
    ("hours", "zone", "start", "end"),
    [
        ("23-7", "Asia/Tokyo", "2027-01-03 14:00", "2027-01-03 22:00"),
        ("9-17", "UTC", "2027-01-03 09:00", "2027-01-03 17:00"),
        # London skips 01:00 to 02:00 on 28 March 2027, and repeats that hour on 31 October.
        ("23-7", "Europe/London", "2027-03-27 23:00", "2027-03-28 06:00"),
        ("1:30-7", "Europe/London", "2027-03-28 01:00", "2027-03-28 06:00"),
        ("23-1:30", "Europe/London", "2027-03-27 23:00", "2027-03-28 01:00"),
        ("23-7", "Europe/London", "2027-10-30 22:00", "2027-10-31 07:00"),
        ("1:30-7", "Europe/London", "2027-10-31 00:30", "2027-10-31 07:00"),
        ("23-1:30", "Europe/London", "2027-10-30 22:00", "2027-10-31 01:30"),
        # Lord Howe Island skips only half an hour.
        ("22-2:15", "Australia/Lord_Howe", "2027-10-02 11:30", "2027-10-02 15:30"),
    ],
)
def test_a_night_is_one_unbroken_stretch(hours, zone, start, end):
    sleep, start, end = parse_sleep(hours), utc(start), utc(end)
    moment = start - timedelta(hours=3)
    while moment < end + timedelta(hours=3):
        asleep = start <= moment < end
        assert sleep.next_waking(moment, zone) == (end if asleep else moment)
        moment += timedelta(minutes=15)


@pytest.mark.parametrize("moment", ["2027-01-03T12:00+09:00", "2027-01-03T03:00+09:00"])
def test_results_are_in_utc(moment):
    sleep, moment = Sleep(23 * 60, 7 * 60), datetime.fromisoformat(moment)
    assert sleep.next_waking(moment, "Asia/Tokyo").tzinfo is UTC
