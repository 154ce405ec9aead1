import re
from dataclasses import replace
from urllib.parse import unquote

import pytest
from selectolax.lexbor import LexborHTMLParser

from engine.candy.deck import deck_of, standard_text
from service.render.environment import game_templates
from service.text.languages import LANGUAGES
from templates.games.candy.costumes import COSTUMES, looks
from templates.games.candy.layout import reveal
from templates.games.candy.name_tags import name_tags
from tests.engine.candy.positions import haunting, kid, play
from tests.templates.games.candy.scenes import asked, history, html_mail, page, scene_of, text_mail

in_each_language = pytest.mark.parametrize("language", LANGUAGES)

SMALL_DECK = "name,courage,tie,points,ability,flavour\n" + "".join(
    f'<i>Kid {letter}</i>,1,{tie},1,,"<i>""100%s""</i>"\n' for tie, letter in enumerate("abcdefgh")
)


def tap_through(match, seat, *taps):
    """The move on the confirm button after following these links, or `None` if there is none."""
    scene, draft = scene_of(match, seat), ""
    for tap in taps:
        link = LexborHTMLParser(page(match, scene, draft)).css_first(f"a.tap#candy-tap-{tap}")
        draft = unquote(link.attributes["href"].removeprefix("?draft="))
    button = LexborHTMLParser(page(match, scene, draft)).css_first("button")
    return button and button.attributes["value"]


def assert_sound(html):
    tree = LexborHTMLParser(html)
    ids = [node.id for node in tree.css("[id]")]
    assert len(ids) == len(set(ids))
    assert {use.attributes["href"][1:] for use in tree.css("use")} <= set(ids)
    assert not tree.css("[style], style, script, img")
    assert len(html.encode()) < 50_000


@pytest.mark.slow
@in_each_language
@pytest.mark.parametrize("players", [2, 6])
def test_positions_render_for_each_seat_and_a_spectator(players, language):
    for match, events in history(players)[::-9]:
        for me in (*range(players), None):
            scene = scene_of(match, me, events)
            table, html = page(match, scene, language=language), html_mail(scene, language)
            assert_sound(table)
            assert "<b>Zoë" not in table + html
            assert "None" not in table + html + text_mail(scene, language)
            assert ("candy-tap" in table) == (me in match.prompts)


def test_a_players_name_stays_text():
    match, events = history(2)[-1]
    scene = scene_of(match, 0, events)
    for html in (page(match, scene), html_mail(scene)):
        assert "<b>Zoë</b>" in LexborHTMLParser(html).text()


@in_each_language
def test_a_hosts_deck_stays_text_until_its_street_is_empty(language):
    positions = history(3, deck=SMALL_DECK)
    for match, events in positions:
        scene = scene_of(match, 0, events)
        for html in (page(match, scene, language=language), html_mail(scene, language)):
            assert "<i>Kid" not in html
            assert '<i>"100' not in html
            assert "<i>Kid" in LexborHTMLParser(html).text()
    assert len(LexborHTMLParser(page(match, scene)).css(".vacant")) == 6


def test_kids_without_abilities_show_none():
    match, events = history(3, abilities="off")[10]
    tree = LexborHTMLParser(page(match, scene_of(match, 0, events)))
    assert (len(tree.css(".kid.kind-none")), tree.css(".ability")) == (6, [])


def test_treats_are_kept_by_tapping():
    match, seat = asked("keep")
    first, _, third, _ = match.view(seat)["drawn"]
    assert tap_through(match, seat, "treat-1") is None
    assert tap_through(match, seat, "treat-1", "treat-3") == f"keep {first} {third}"


@pytest.mark.parametrize(
    ("players", "taps", "move"),
    [
        (3, "ghost-1-7", "ghost 7"),
        (3, "ghost-1-7 place-5 place-3 best", "ghost 7 haunt 5 3 best"),
        (3, "ghost-1-7 place-5 place-3 undo", "ghost 7 haunt 5"),
        (3, "ghost-1-7 place-5 best undo ghost-1-2", "ghost 2 haunt 5"),
        (3, "ghost-1-7 undo", None),
        (2, "ghost-2-3", None),
        (2, "ghost-2-3 ghost-1-7 best", "ghost 7 3 haunt best"),
    ],
)
def test_a_seal_is_tapped_together_and_taken_back(players, taps, move):
    assert tap_through(*asked("ghost", players), *taps.split()) == move


def test_a_seal_can_be_changed():
    match, _ = asked("ghost")[0].play(0, "ghost 7")
    assert "Your seal is the 7, with no plan." in page(match, scene_of(match, 0))
    assert tap_through(match, 0, "ghost-1-2") == "ghost 2"


def test_a_saved_plan_is_marked_and_outlasts_a_change_of_ghost():
    match, _ = asked("ghost")[0].play(0, "ghost 7 haunt 3 best")
    tree = LexborHTMLParser(page(match, scene_of(match, 0)))
    marked = ["candy-tap-place-3", "candy-tap-ghost-1-7", "candy-tap-best"]
    assert [each.id for each in tree.css(".picked:has(.saved)")] == marked
    assert tap_through(match, 0) is None
    assert tap_through(match, 0, "ghost-1-2") == "ghost 2 haunt 3 best"
    assert tap_through(match, 0, "place-3", "best") == "ghost 7"
    assert "That would drop your plan" in guide(match, 0, "ghost 7")


def guide(match, seat, draft=""):
    return LexborHTMLParser(page(match, scene_of(match, seat), draft)).css_first(".guide").text()


@pytest.mark.parametrize(
    ("kind", "draft"),
    [("ghost", "ghost 7"), ("ghost", "ghost 7 haunt best"), ("plan", ""), ("haunt", "")],
)
def test_best_is_explained_where_it_is_offered(kind, draft):
    assert "“Best” is the kid whose treats are worth most" in guide(*asked(kind), draft)


def test_boo_stands_under_whoever_gets_the_kid():
    pancakes = kid("blue: ghosts go underneath", courage=6, ghosts=[(1, 3)])
    match = play(haunting(pancakes), "haunt 1")
    turns = LexborHTMLParser(page(match, scene_of(match, 0, match.events))).css(".reveal li")
    assert [len(turn.css(".boo")) for turn in turns] == [0, 1]


@pytest.mark.parametrize(
    ("names", "tags"),
    [
        (["Ada", "Kenji"], ["Ada", "Kenj"]),
        (["Maria", "Marco"], ["Mari", "Marc"]),
        (["Alexander", "Alexandra", "Bo"], ["A…er", "A…ra", "Bo"]),
        (["Player 1", "Player 2"], ["P…1", "P…2"]),
        (["Alex", "Alex B"], ["Alex", "A…B"]),
        (["山田花子", "山田太郎"], ["山…花", "山…太"]),
        (["Guest", "Guest"], ["Gue1", "Gue2"]),
    ],
)
def test_names_that_begin_alike_are_told_apart_on_a_ghost(names, tags):
    assert name_tags(names, 4) == tags


def test_haunts_plans_and_answers_are_tapped():
    assert tap_through(*asked("haunt"), "place-2", "place-4") == "haunt 4"
    assert tap_through(*asked("haunt"), "place-2", "undo") is None
    assert tap_through(*asked("plan", 6), "place-2", "place-4") == "haunt 2 4"
    assert tap_through(*asked("choose"), "answer-2") == "choose 2"


def test_the_reveal_pairs_each_ghost_with_its_haunt_wherever_the_events_begin():
    for match, events in history(6):
        for known in (events, events[-6:]):
            for turn in reveal(match.view(None), known):
                haunt = turn["haunt"]
                assert haunt or not turn["place"] or known is not events
                if haunt:
                    assert (haunt["seat"], haunt["kid"]["place"]) == (turn["seat"], turn["place"])


def test_every_costume_is_drawn_and_worn():
    drawn = re.findall(r'<symbol id="candy-(\w+)"', game_templates("candy", "en").page.rules())
    assert {looks(each.name).costume for each in deck_of(standard_text())} == set(COSTUMES)
    assert set(COSTUMES) <= set(drawn)


@in_each_language
def test_the_rules_page_has_real_pictures_rulings_and_credits(language):
    html = game_templates("candy", language).page.rules()
    tree = LexborHTMLParser(html)
    assert_sound(html)
    assert len(tree.css("figure .places-8 .ability")) == 4
    assert len(tree.css("figure .reveal .tie")) == 2
    assert len(tree.css(".ruling")) == 4
    assert "Danny Devine" in tree.css_first(".credit").text()


@pytest.mark.parametrize("kind", ["keep", "ghost", "haunt"])
def test_a_match_that_was_called_off_awaits_nobody(kind):
    match, seat = asked(kind)
    under_way = replace(scene_of(match, seat), prompt=None)
    for scene, is_awaited in ((under_way, True), (replace(under_way, waiting=[]), False)):
        for shown in (page(match, scene), html_mail(scene), text_mail(scene)):
            waits = re.search("thinking|awaited|Still to act|Nobody has chosen", shown)
            assert bool(waits) == is_awaited
