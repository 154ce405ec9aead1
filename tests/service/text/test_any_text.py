"""Whatever is typed, the answer is a sound value or a short refusal."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from engine import Refusal
from service.text.dates import parse_return
from service.text.durations import parse_duration
from service.text.sleep_hours import parse_sleep
from service.text.zones import ZONES, parse_zone

NOW = datetime(2026, 12, 25, tzinfo=UTC)
PIECES = "until |for |jan|feb|mon|0|1|7|23|31|2999|9999|-|/|.|:| |d|w|pm|utc|+|日|月|時|まで|²|٣|\n"
TEXTS = st.lists(st.sampled_from(PIECES.split("|")), max_size=6).map("".join) | st.text()

IS_SOUND = {
    "duration": lambda text: timedelta() < parse_duration(text) <= timedelta(days=365),
    "zone": lambda text: parse_zone(text) in ZONES,
    "sleep": lambda text: parse_sleep(str(parse_sleep(text))) == parse_sleep(text),
    "return": lambda text: parse_return(text, NOW, "Pacific/Kiritimati") > NOW,
}


@pytest.mark.parametrize("parser", IS_SOUND)
@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(text=TEXTS)
@example(text="9" * 64_000 + "d")
@example(text="1 " * 32_000)
def test_any_text_is_read_or_refused(parser, text):
    try:
        assert IS_SOUND[parser](text)
    except Refusal as refusal:
        shown = json.loads(json.dumps(refusal.details))["text"]
    else:
        return
    assert len(shown) <= 80
