import re
from dataclasses import asdict, replace
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import engine.candy
from engine import Event, Match, Setup
from engine.candy import Candy
from engine.candy.abilities import EFFECTS, every_ability, read_ability
from engine.candy.deck import deck_of, standard_text
from engine.errors import Refusal
from service.render.environment import game_templates
from service.render.languages import ROOT
from service.text.languages import LANGUAGES
from tests.engine.candy.positions import haunting, kid, play, sealing
from tests.templates.games.candy.scenes import asked, history, scene_of

in_each_language = pytest.mark.parametrize("language", LANGUAGES)

ENGINE = "".join(path.read_text() for path in Path(engine.candy.__file__).parent.glob("*.py"))
JAPANESE = re.compile("[ぁ-ヿ]")
HEN = {"place": 2, "name": "Hen", "name_ja": "ニワトリ"}
CAT = {"place": 3, "name": "Cat", "name_ja": "ネコ"}
HANDS = [[1, 4], [2, 6]]

EVENTS = {
    "keeping": {"seat": 0, "treats": ["corn", "corn"]},
    "sealed": {"seat": 0, "ghosts": [7], "plan": [3, "best"]},
    "planned": {"seat": 0, "plan": [3]},
    "plan-followed": {"seat": 0, "plan": [3], "kid": CAT},
    "plan-failed": {"seat": 0, "plan": [3]},
    "kept": {"treats": [["corn"], ["junk"], ["gummies"]]},
    "round": {"round": 2},
    "revealed": {"round": 2, "turns": [{"seat": 0, "value": 7, "drew": {"tie": 40}}]},
    "haunted": {"seat": 0, "value": 7, "kid": CAT, "treats": ["gummies", "junk", "gummies"]},
    "scared": {"seat": 2, "kid": CAT, "points": -1},
    "arrived": {"kid": CAT},
    "ended": {"reason": "played"},
    "drew": {"cause": HEN, "seat": 0, "treats": ["corn"]},
    "discarded": {"cause": HEN, "seat": 0, "treats": ["corn"]},
    "passed": {"cause": HEN, "seat": 0, "to": 2, "treats": ["corn"]},
    "stole": {"cause": HEN, "seat": 2, "victim": 0, "treats": ["corn"]},
    "took": {"cause": HEN, "seat": 0, "kid": CAT, "treats": ["corn"]},
    "fed": {"cause": HEN, "kid": CAT, "treats": ["corn"]},
    "treats-moved": {"cause": HEN, "source": CAT, "target": HEN, "treats": ["corn"]},
    "ghosts-moved": {
        "cause": HEN,
        "source": HEN,
        "target": CAT,
        "ghosts": [{"seat": 0, "value": 7}, {"seat": 2, "value": 1}],
    },
}

REFUSALS = {
    "unreadable": {},
    "treats-first": {"phase": "keep"},
    "ghost-first": {"phase": "ghost", "count": 2},
    "too-late-to-keep": {"phase": "ghost"},
    "already-revealed": {"phase": "haunt"},
    "answer-first": {"phase": "choose", "count": 3},
    "no-question": {"phase": "haunt"},
    "ambiguous-treat": {"prefix": "c", "treats": ["corn", "chocolate"]},
    "keep-count": {"count": 2, "given": 1},
    "treat-not-drawn": {"treat": "corn", "held": 1, "drawn": ["corn", "junk", "junk"]},
    "two-ghosts-needed": {"hands": HANDS},
    "one-ghost-needed": {"hands": HANDS[:1]},
    "no-such-ghost": {"value": 12, "hands": HANDS},
    "ghost-played": {"value": 9, "hands": HANDS},
    "ghosts-in-one-set": {"values": [1, 4], "hands": HANDS},
    "no-such-place": {"place": 9, "length": 6},
    "empty-place": {"place": 2},
    "kid-not-on-street": {"name": "Cat", "name_ja": "ネコ"},
    "one-kid-needed": {"given": 2},
    "no-such-answer": {"number": 4, "count": 2},
}


def words(language="en"):
    return game_templates("candy", language).words


def told(kind, me=0, language="en"):
    return words(language).event(Event(kind, EVENTS[kind]), scene_of(history(3)[0][0], me))


def assert_distinct_sentences(texts, language):
    assert len(set(texts)) == len(texts)
    for text in texts:
        assert text.endswith("。" if language == "ja" else "."), text
        assert bool(JAPANESE.search(text)) == (language == "ja"), text


def test_the_samples_cover_every_event_of_the_engine():
    kinds = re.findall(r'(?:tell|tell_move|announce|whisper)\((?:seat, )?"([a-z-]+)"', ENGINE)
    assert set(kinds) == {*EVENTS, "has-sealed"}


def test_the_samples_cover_every_refusal_of_the_engine():
    raised = re.findall(r'Move\("([a-z-]+)"', ENGINE) + re.findall(r'"([a-z-]+-needed)"', ENGINE)
    assert set(raised) == set(REFUSALS)


@in_each_language
def test_every_event_has_a_sentence_of_its_own(language):
    assert_distinct_sentences([told(kind, language=language) for kind in EVENTS], language)


@in_each_language
@pytest.mark.parametrize("players", [2, 6])
def test_all_that_happens_in_a_match_is_told_but_who_has_sealed(players, language):
    match, events = history(players)[-1]
    scene = scene_of(match, 1)
    untold = {event.kind for event in events if not words(language).event(event, scene)}
    assert untold == {"has-sealed"}


def test_the_story_calls_the_reader_you():
    assert told("haunted") == "You haunted Cat (no. 3) with the 7 and took 2 gummies and 1 junk."
    assert told("haunted", me=None).startswith("Ada haunted")
    assert told("stole") == "Thanks to Hen, Cy stole 1 corn from you."
    assert told("scared") == "Boo! Cy scared Cat (no. 3) off the street, for −1 point."
    assert "your 7 and Cy’s 1 moved from Hen (no. 2)" in told("ghosts-moved")
    assert told("stole", language="ja") == (
        "ニワトリのおかげで、Cyはあなたからコーン1個をうばいました。"
    )


@in_each_language
def test_every_refusal_has_a_sentence_of_its_own(language):
    texts = [
        game_templates("candy", language).refusals.of(rule, **details)
        for rule, details in REFUSALS.items()
    ]
    assert_distinct_sentences(texts, language)


def test_a_rule_that_is_not_the_games_has_no_words():
    assert not game_templates("candy", "en").refusals.has("not-your-turn")


@in_each_language
@pytest.mark.parametrize(("players", "move"), [(2, "ghost 7"), (3, "ghost 7 3")])
def test_the_mend_for_the_wrong_number_of_ghosts_is_legal(players, move, language):
    match, seat = asked("ghost", players)
    with pytest.raises(Refusal) as refused:
        match.check(seat, move)
    text = game_templates("candy", language).refusals.of(
        refused.value.rule, **refused.value.details
    )
    examples = re.findall("[“「](.+?)[”」]", text)
    assert {match.check(seat, example).why["kind"] for example in examples} == {"ghost"}


@in_each_language
def test_all_that_a_deck_can_say_has_a_text_of_its_own(language):
    abilities = list(every_ability())
    abilities += [replace(each, amount=1) for each in abilities if each.amount]
    abilities += [
        replace(each, amount=-each.amount) for each in abilities if EFFECTS[each.effect].signed
    ]
    texts = [words(language).ability(asdict(ability)) for ability in abilities]
    assert_distinct_sentences(texts, language)


@in_each_language
def test_every_card_of_the_standard_deck_has_text(language):
    texts = [words(language).ability(asdict(each.ability)) for each in deck_of(standard_text())]
    assert len(list(filter(None, texts))) == 100


@pytest.mark.parametrize(
    ("ability", "english", "japanese"),
    [
        (
            "blue: draw 1",
            "When haunted: You draw 1 treat from the bag.",
            "おどかしたとき：袋からおやつを1個引く。",
        ),
        (
            "blue: ghosts count as 5",
            "Each ghost on it counts as 5.",
            "この子の上のおばけは、どれも5として数える。",
        ),
        (
            "purple: courage -4 per junk",
            "Its neighbours have −4 courage for each junk they hold.",
            "両どなりの子は、持っているガラクタ1個につき勇気−4。",
        ),
        (
            "yellow: move all ghosts left",
            "When scared: All its ghosts move to its left neighbour.",
            "追いはらったとき：この子のおばけがすべて、左どなりの子に移る。",
        ),
        (
            "final stash: 3 per blue kid",
            "In your stash at the end: +3 for each ● blue kid you have.",
            "終了時に戦利品にあれば：持っている●青の子1人につき+3点。",
        ),
    ],
)
def test_a_card_says_what_it_does(ability, english, japanese):
    data = asdict(read_ability(ability))
    assert (words("en").ability(data), words("ja").ability(data)) == (english, japanese)


@in_each_language
@pytest.mark.parametrize("kind", ["keep", "ghost", "haunt", "plan", "choose"])
def test_every_prompt_is_asked_and_its_moves_previewed(kind, language):
    match, seat = asked(kind)
    scene = scene_of(match, seat)
    choices = match.moves(seat) or [match.check(seat, "haunt 1 best")]
    assert words(language).ask(scene)
    assert_distinct_sentences([words(language).preview(each, scene) for each in choices], language)


def test_the_news_of_a_reveal_is_who_leads():
    match, _ = asked("haunt")
    first = match.view(None)["revealed"][0]
    news = words().news(scene_of(match, first["seat"]))
    assert news == f"Ghosts revealed, and your {first['value']} leads"


def test_the_news_is_the_latest_scare_or_else_the_round():
    match, _ = asked("ghost")
    assert words().news(scene_of(match, 0)) == "Round 1 of 9"
    assert words().news(scene_of(match, 0, [Event("scared", EVENTS["scared"])])) == "Cy scared Cat"
    assert words().news(scene_of(Match.start(Candy(Setup(3, "a"))), 0)) == ""


def test_the_japanese_catalogue_is_complete_and_keeps_every_placeholder():
    with (ROOT / "games/candy" / "ja.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id]
    for message in messages:
        source, text = message.id, message.string
        if message.pluralizable:
            source, text = source[0], text[0]
        assert text, source
        assert set(re.findall(r"%\(\w+\)s", text)) == set(re.findall(r"%\(\w+\)s", source))


def previewed(match, move, language="en"):
    return words(language).preview(asdict(match.check(0, move)), scene_of(match, 0))


def test_a_preview_tells_what_the_kids_action_does():
    match = haunting(kid("blue: move top ghost right", courage=5), kid(courage=4, ghosts=[(2, 1)]))
    assert previewed(match, "haunt 1") == (
        "Your 5 would haunt Ann (no. 1) and take nothing. Then your 5 would move to Ben (no. 2). "
        "You would scare Ben (no. 2), for 1 point."
    )
    assert words().courage(match.view(0)["street"][0]) == "Courage left: 5 of 5."


def test_a_preview_and_the_card_say_when_a_rival_would_get_the_kid():
    match = haunting(kid("blue: ghosts go underneath", courage=6, ghosts=[(2, 3)]))
    assert "would be scared, but go to Cy" in previewed(match, "haunt 1")
    assert "it goes to Cy" in words().notes(match.view(0)["street"][0], scene_of(match, 0))


@in_each_language
def test_every_action_is_previewed(language):
    beside = kid(treats="corn junk", ghosts=[(1, 2)])
    for ability in every_ability():
        if ability.kind in ("blue", "yellow"):
            match = haunting(beside, kid(str(ability), courage=5), beside, stashes=["corn"] * 3)
            assert_distinct_sentences([previewed(match, "haunt 2", language)], language)


def test_a_preview_that_the_first_release_stored_still_reads():
    why = {"kind": "haunt", "value": 7, "kid": CAT, "treats": [], "worth": 0, "scares": True}
    assert words().preview({"why": why}, scene_of(haunting(), 0)).startswith("Your 7 would haunt")


def test_two_ghosts_are_named_in_the_order_in_which_they_use_the_plan():
    assert previewed(sealing(players=2), "ghost 2 8 haunt 2 6") == (
        "You would seal the 8 and the 2, with the plan Ben (no. 2), or else Fay (no. 6)."
    )


def test_a_new_seal_says_that_it_drops_the_plan():
    match = play(sealing(), (0, "ghost 7 haunt 3"))
    assert previewed(match, "ghost 2").endswith("That would drop your plan (no. 3).")
    sealed = play(match, (0, "ghost 2")).events[0]
    assert words().event(sealed, scene_of(match, 0)) == "You sealed the 2, with no plan."
