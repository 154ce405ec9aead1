from datetime import timedelta

import pytest

from engine import Refusal
from service.text.durations import parse_duration, parse_limit


@pytest.mark.parametrize(
    ("text", "length"),
    [
        ("45s", timedelta(seconds=45)),
        ("90m", timedelta(minutes=90)),
        (" 2D ", timedelta(days=2)),
        ("1d12h", timedelta(hours=36)),
        ("1 day and 12 hours", timedelta(hours=36)),
        ("2 days", timedelta(days=2)),
        ("1 week", timedelta(days=7)),
        ("a week", timedelta(days=7)),
        ("Two weeks", timedelta(days=14)),
        ("365d", timedelta(days=365)),
        ("31536000s", timedelta(days=365)),
        ("３日", timedelta(days=3)),
        ("12時間", timedelta(hours=12)),
        ("1週間と2日", timedelta(days=9)),
    ],
)
def test_a_duration_is_read(text, length):
    assert parse_duration(text) == parse_limit(text) == length


@pytest.mark.parametrize(
    "text",
    ["", "2", "d", "2x", "0d", "-1d", "1.5d", "366d", "1d1d", "2²d", "٣d", "1 month", "99999999w"],
)
def test_anything_else_is_refused(text):
    for parse, rule in ((parse_duration, "bad-duration"), (parse_limit, "bad-limit")):
        with pytest.raises(Refusal) as refused:
            parse(text)
        assert (refused.value.rule, refused.value.details) == (rule, {"text": text})


@pytest.mark.parametrize("text", ["none", "OFF", "なし"])
def test_only_a_limit_can_be_none(text):
    assert parse_limit(text) is None
    with pytest.raises(Refusal):
        parse_duration(text)
