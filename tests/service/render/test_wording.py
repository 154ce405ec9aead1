import re
from collections import defaultdict
from dataclasses import fields, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import engine
from engine import Event
from service.commands import SPELLINGS, read_command
from service.messages import events, notices, refusals
from service.render.languages import ROOT
from service.render.wording import Wording
from service.text.languages import LANGUAGES
from service.views.match import LogLine
from tests.support.every_mail import gather

NOW = datetime(2027, 3, 1, 12, tzinfo=UTC)
ENGLISH = Wording("en", None, NOW)

# They ask for a section of the mail, or are for the host's eyes alone.
WORDLESS = {"help", "rules", "status", "sign-in", "ignored", "new-talk"}
WORDLESS |= {"standings", "club-status"}
NAMES, WHEN = ["Ada", "Bo"], NOW.isoformat()
SAMPLES = {
    **dict.fromkeys(["most", "fewest", "count", "days", "days_left", "most_hours"], 2),
    **dict.fromkeys(["seconds", "cut_short", "seat", "seat_id", "newest", "rules"], 1),
    **dict.fromkeys(["names", "known", "choices", "lines"], NAMES),
    **dict.fromkeys(["members", "table", "rounds", "at_once", "matches", "mails", "waits"], 2),
    **dict.fromkeys(["missing", "needed", "row"], 2),
    "game": "ghoul",
    "until": WHEN,
    "date": "2027-01-03",
    "waiting": [1],
    "rule": "stale",
    "details": {},
    "key": "name",
    "verb": "resign",
    "choice": {"move": "discard RS", "points": 0, "why": None},
}


def samples(base):
    """One value of each kind. A class with subclasses is only their family."""
    if not (kinds := base.__subclasses__()):
        values = {each.name: SAMPLES.get(each.name, "Bo") for each in fields(base)}
        return {base.kind: base(**values)}
    return {kind: sample for cls in kinds for kind, sample in samples(cls).items()}


@pytest.fixture
def view(sqlite_world):
    return sqlite_world.view(gather(sqlite_world, "ghoul", NAMES), "Ada")


def assert_worded(kinds, word):
    """In every language, and in each differently."""
    said = {kind: {word(Wording(each, None, NOW), kind) for each in LANGUAGES} for kind in kinds}
    assert [k for k, words in said.items() if not all(words) or len(words) < len(LANGUAGES)] == []


def test_every_notice_is_worded(view):
    every = samples(notices.Notice)
    assert_worded(every.keys() - WORDLESS, lambda say, kind: say.notice(every[kind], view))
    assert [ENGLISH.notice(every[kind], view) for kind in WORDLESS] == [""] * len(WORDLESS)


def test_a_notice_that_has_no_macro_is_an_error(view):
    unknown = notices.Help()
    unknown.kind = "unheard-of"
    with pytest.raises(AttributeError, match="unheard_of"):
        ENGLISH.notice(unknown, view)


def test_every_refusal_is_worded(view):
    details = {kind: each.details for kind, each in samples(refusals.ServiceRefusal).items()}
    of_any_game = defaultdict(lambda: "Bo", SAMPLES)
    for source in Path(engine.__file__).parent.glob("*.py"):
        for rule, given in re.findall(r'raise \w+\("([a-z-]+)"([,)].*)', source.read_text()):
            details[rule] = {name: of_any_game[name] for name in re.findall(r"(\w+)=", given)}
    assert {"stale", "question-expired", "player-count", "match-over"} <= details.keys()

    def word(say, rule):
        reason = say.refusal(rule, details[rule], view)
        return "" if reason == say.refusal("?", {}).replace("?", rule) else reason

    assert_worded(details, word)


def test_every_event_of_the_service_is_worded(view):
    every = samples(events.ServiceEvent)

    def word(say, kind):
        event = Event(kind, {"seat": 1, "name": "Bo", **every[kind].values()})
        return say.line(LogLine(event, False, NOW, 1), view)

    assert_worded(every, word)


@pytest.mark.parametrize("folder", ["common", "mail"])
def test_every_command_that_a_sentence_gives_as_an_example_is_one(folder):
    with (ROOT / folder / "ja.po").open("rb") as source:
        sentences = [str(text) for each in read_po(source) for text in (each.id, each.string)]
    quoted = {found for each in sentences for found in re.findall("[“「]([^%“「]+?)[”」]", each)}
    verbs = tuple(spelling for spellings in SPELLINGS.values() for spelling in spellings)
    examples = [each for each in quoted if each.startswith(verbs) and each[-1] not in ":："]
    assert len(examples) > 10
    assert [example for example in examples if not read_command(example, None)] == []


def test_a_game_words_its_own_refusals(view):
    assert "M51" in ENGLISH.refusal("gap", {"cell": "M51"}, view)


def test_a_stale_move_is_too_late_and_was_not_played():
    assert "too late" in ENGLISH.refusal("stale", {})
    assert "nothing was played" in ENGLISH.refusal("stale", {})


@pytest.mark.parametrize(
    ("language", "zone", "moment", "said"),
    [
        ("en", None, NOW, "Mon 1 Mar, 12:00 (UTC)"),
        ("en", "America/New_York", NOW, "Mon 1 Mar, 07:00 (New York time)"),
        ("en", "America/New_York", NOW + timedelta(14), "Mon 15 Mar, 08:00 (New York time)"),
        ("en", "Etc/GMT-9", NOW, "Mon 1 Mar, 21:00 (UTC+09)"),
        ("en", None, NOW + timedelta(365), "Tue 29 Feb 2028, 12:00 (UTC)"),
        ("ja", "Asia/Tokyo", NOW, "3月1日(月) 21:00（東京時間）"),
    ],
)
def test_a_moment_is_given_in_the_reader_s_zone(language, zone, moment, said):
    assert Wording(language, zone, NOW).when(moment) == said


@pytest.mark.parametrize(
    ("left", "said"),
    [
        (timedelta(days=3, seconds=-2), "3 days left"),
        (timedelta(days=1, hours=1, minutes=30), "1 day 1 hour left"),
        (timedelta(hours=5, minutes=10), "5 hours 10 minutes left"),
        (timedelta(seconds=8), "8 seconds left"),
        (timedelta(seconds=-1), "no time left"),
    ],
)
def test_time_left(left, said):
    assert ENGLISH.time_left(NOW + left) == said


def test_the_terms(view):
    assert ENGLISH.terms(replace(view, turn_limit=timedelta(hours=36), at_deadline="forfeit")) == [
        "Each turn may take up to 1 day 12 hours.",
        "Whoever runs out of time forfeits the match.",
        "How lines score – Whole lines score.",
        "The deal was set by the host, not drawn at random.",
    ]


@pytest.mark.parametrize(
    ("winners", "me", "said"),
    [
        ([0], 0, "You won!"),
        ([1], 0, "Bo won."),
        ([0, 1], 0, "You share the win with Bo!"),
        ([0, 1], None, "Ada and Bo share the win."),
    ],
)
def test_the_outcome(view, winners, me, said):
    scene = replace(view.scene, winners=winners, me=me)
    over = replace(view, status="finished", ending="agreed", scene=scene)
    assert ENGLISH.outcome(over) == f"{said} The players agreed to stop early."


def test_the_state_of_a_seat(view):
    assert ENGLISH.seat_state(view.me) == "joined"
    troubled = replace(view.me, absent=True, bounced=True)
    assert ENGLISH.seat_state(troubled, begun=True) == "a stand-in plays · mail bounces"
