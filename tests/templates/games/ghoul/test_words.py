import re
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import engine.ghoul
from engine import Refusal
from engine.ghoul import Ghoul
from service.render.languages import ROOT
from service.text.languages import LANGUAGES
from tests.engine.ghoul.drawing import after, position
from tests.templates.games.ghoul.reading import JAPANESE, ghoul, positions, scene_of

ENGINE = "".join(path.read_text() for path in Path(engine.ghoul.__file__).parent.glob("*.py"))

ROW = position("RS RM", "RE RS+ GS GM BC")
OPENING = position("", "RS RM RE GC BW")
# For each rule: a position, a move that breaks it, and what the refusal must name.
BROKEN = {
    "no-verb": (ROW, "RE O50", []),
    "unknown-word": (ROW, "play pumpkin", ["pumpkin"]),
    "no-tiles": (ROW, "discard", []),
    "too-many-tiles": (ROW, "discard RS RM RE RC RW GS", ["5"]),
    "unclear-mini": (ROW, "play RE mini GS", ["RS+"]),
    "needs-direction": (ROW, "play GS GM M51", ["GS GM", "M51"]),
    "unclear-cells": (ROW, "play M51 GS", []),
    "discard-takes-tiles": (ROW, "discard GS M51", []),
    "not-in-hand": (ROW, "play OW O50", ["OW", "RS+ RE GS GM BC"]),
    "tile-twice": (ROW, "discard GS GS", ["GS"]),
    "needs-cells": (ROW, "play GS GM", ["GS GM"]),
    "cell-twice": (ROW, "play GS M51 GM M51", ["M51"]),
    "cell-taken": (ROW, "play RE N50", ["N50", "RM"]),
    "not-straight": (ROW, "play GS M51 RE O50", ["M51", "O50"]),
    "gap": (ROW, "play GS M51 GM O51", ["N51"]),
    "not-touching": (ROW, "play GS A1", ["A1"]),
    "line-too-long": (position("RS RM RE RC RW", "RS+"), "play RS R50", ["M50–R50", "RW RS+"]),
    "line-repeats": (ROW, "play RS+ O50", ["M50–O50", "RS RM RS+"]),
    "line-mixed": (ROW, "play BC O50", ["M50–O50", "RS RM BC"]),
    "opening-cell": (OPENING, "play RS RM RE at A1 down", ["M50"]),
    "opening-length": (OPENING, "play RS RM", ["3", "2"]),
    "opening-discard": (OPENING, "discard RS", ["3"]),
    "pile-empty": (position("RS", "RM", pile=""), "discard RM", []),
    "discard-exceeds-pile": (position("RS", "RM RE RC", pile="PS PM"), "discard RM RE RC", ["2"]),
}


def is_written_in(language, text):
    return bool(text) and bool(JAPANESE.search(text)) == (language == "ja")


def test_every_rule_of_the_engine_is_broken_below():
    assert set(re.findall(r'(?:Illegal|Unreadable)Move\(\s*"([\w-]+)"', ENGINE)) == set(BROKEN)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rule", BROKEN)
def test_a_refusal_names_what_broke_the_rule(rule, language):
    match, move, culprits = BROKEN[rule]
    with pytest.raises(Refusal) as caught:
        match.check(0, move)
    text = ghoul(language).refusals.of(rule, **caught.value.details)
    assert caught.value.rule == rule
    assert is_written_in(language, text)
    assert [culprit for culprit in culprits if culprit not in text] == []


def test_a_rule_of_the_service_is_left_to_the_service():
    assert not ghoul().refusals.has("not-your-turn")


def eventful_positions():
    yield from positions(2, "words")
    yield after(position("RS", "RM GC", "BW RE", pile="Y PS"), "discard GC")
    yield after(position("RS", "RM RE", "BW", pile=""), "play RM N50")
    yield after(position("RS", "RM", pile=""), "play RM N50")
    yield after(position("RS", "RM GC", "BW", pile=""), "play RM N50")
    yield after(position("RS", "RM", idle_turns=5), "discard RM")
    yield ROW.stop()


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_kind_of_event_is_told_to_its_player_and_to_the_others(language):
    words, kinds, endings = ghoul(language).words, set(), set()
    for match in eventful_positions():
        for event in match.events:
            seat = event.data.get("seat")
            own, others = (words.event(event, scene_of(match, me)) for me in (seat, None))
            assert is_written_in(language, own)
            assert is_written_in(language, others)
            if seat is not None:
                name = scene_of(match).names[seat]
                assert name in others
                assert name not in own
            kinds.add(event.kind)
            endings |= {own} if event.kind == "ended" else set()
    assert kinds == set(re.findall(r'(?:Event|\.tell|\.score|\.idle)\("(\w+)"', ENGINE))
    assert len(endings) == len(engine.ghoul.state.Ending)


def test_a_ghoul_is_the_news():
    match = after(position("RS RM RE RC", "RW GW+ BC"), "play RW Q50 GW Q51")
    words, scene = ghoul().words, scene_of(match, me=1)
    assert words.news(scene) == "Ada scored 12 with a Ghoul"
    assert words.event(match.events[0], scene) == (
        "Ghoul! Ada laid red web and green web (mini) on Q50–Q51 for 12 points."
    )


def test_a_preview_accounts_for_every_point():
    match = position("RS+ RM+", "RE+ GE")
    assert ghoul().words.preview(match.check(0, "play RE O50 GE O51"), scene_of(match)) == (
        "That would score 6 points: 3 for the line M50–O50, 1 for its minis,"
        " and 2 for the line O50–O51."
    )


def test_the_last_round_before_a_stall_is_announced():
    notice = ghoul().words.notice
    assert notice(position("RS", "RM", idle_turns=3).view(0)) == ""
    assert "next 2 turns" in notice(position("RS", "RM", idle_turns=4).view(0))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_option_and_choice_has_a_label(language):
    words = ghoul(language).words
    for option in Ghoul.options:
        labels = [
            words.option(option.name),
            *(words.choice(option.name, c) for c in option.choices),
        ]
        assert len(set(labels)) == len(labels)
        assert all(
            is_written_in(language, label) and label not in option.choices for label in labels
        )


def test_the_japanese_catalogue_is_complete_and_sound():
    with (ROOT / "games/ghoul/ja.po").open("rb") as source:
        catalogue = read_po(source)
    assert [each.id for each in catalogue if not all(each.string) or not each.string] == []
    assert list(catalogue.check()) == []
