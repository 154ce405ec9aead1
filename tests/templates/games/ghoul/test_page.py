import re
from random import Random

import pytest

from service.render.languages import ROOT
from service.text.languages import LANGUAGES
from tests.engine.ghoul.drawing import after, position
from tests.templates.games.ghoul.reading import (
    draft_behind,
    ghoul,
    parsed,
    positions,
    staircase,
    table_html,
)


def drawn_tiles(page):
    found = {}
    header, *rows = page.css(".ghoul-board tr")
    for row in rows:
        for column, cell in zip(header.css("th"), row.css("td"), strict=True):
            if parts := [use.attributes["href"].removeprefix("#ghoul-") for use in cell.css("use")]:
                tile = parts[0] + parts[1] + "+" * len(parts[2:])
                found[column.text() + row.css_first("th").text()] = tile
    return found


def tap(match, *labels):
    """The page after tapping, in turn, the links that a screen reader would call `labels`."""
    page = parsed(table_html(match))
    for label in labels:
        links = {
            link.attributes.get("aria-label") or link.text(): link for link in page.css(".tap")
        }
        page = parsed(table_html(match, draft=draft_behind(links[label])))
    return page


def offered(page):
    return [(button.attributes["value"], button.text()) for button in page.css("form button")]


@pytest.mark.slow
@pytest.mark.parametrize(("players", "language"), [(2, "ja"), (4, "en")])
def test_every_reader_sees_the_true_table_and_only_the_mover_can_tap(players, language):
    for match in positions(players, "page"):
        for me in (*range(players), None):
            page, view = parsed(table_html(match, me, language=language)), match.view(me)
            assert drawn_tiles(page) == view["board"]
            assert len(page.css(".ghoul-hand .tile")) == sum(map(len, view["hands"]))
            assert len(page.css(".last")) == sum(map(len, view["last_plays"]))
            assert bool(page.css("a.tap")) == (me in match.waiting)


@pytest.mark.slow
def test_tapping_at_random_offers_only_legal_moves_and_never_loses_focus():
    dice, offers = Random(1), 0
    for match in positions(3, "taps"):
        for seat in match.waiting:
            draft = ""
            for _ in range(12):
                page = parsed(table_html(match, seat, draft))
                ids = [each.attributes["id"] for each in page.css("[id]")]
                assert len(ids) == len(set(ids))
                assert len(page.css("[data-focus]")) == 1
                for move, _ in offered(page):
                    assert match.check(seat, move).move == move
                    offers += 1
                draft = draft_behind(dice.choice(page.css("a.tap")))
    assert offers > 50


ROW = position("RS RM", "GS GM BC", pile="PS PM")
TWO_LAID = ("green skull", "Lay green skull on M51", "green moon", "Lay green moon on N51")


def test_a_picked_tile_shows_where_it_fits():
    targets = tap(ROW, "green skull").css(".target")
    assert [each.attributes["id"] for each in targets] == ["ghoul-cell-M49", "ghoul-cell-M51"]
    assert tap(ROW, "green skull", "green skull").css(".target") == []


def test_laid_tiles_show_their_points_and_why():
    page = tap(ROW, *TWO_LAID)
    assert offered(page) == [("play GS M51 GM N51", "Play for 6 points")]
    assert [each.text() for each in page.css(".reason")] == [
        "2 for the line M51–N51",
        "2 for the line M50–M51",
        "2 for the line N50–N51",
    ]


def test_tiles_can_be_taken_back():
    assert offered(tap(ROW, *TWO_LAID, "Take back")) == [("play GS M51", "Play for 2 points")]
    assert offered(tap(ROW, *TWO_LAID, "Take green skull back from M51")) == []


def test_a_discard_stops_at_the_size_of_the_pile():
    page = tap(ROW, "Discard…", "blue cat", "green skull")
    assert offered(page) == [("discard GS BC", "Discard 2 tiles")]
    assert [each.attributes["aria-label"] for each in page.css("[aria-disabled]")] == ["green moon"]


def test_an_opening_cannot_be_confirmed_until_it_is_whole():
    match, first = position("", "RS RM GC"), ("red moon", "Lay red moon on M50")
    assert offered(tap(match, *first)) == []
    assert "needs 1 more tile." in tap(match, *first).text()
    assert offered(tap(match, *first, "red skull", "Lay red skull on M49")) == [
        ("play RS M49 RM M50", "Play for 2 points")
    ]


def test_a_name_stays_text():
    name = '"><b>Zoë</b>'
    match = after(position("RS", "RM GC", "RE"), "play RM N50")
    page = parsed(table_html(match, me=1, names=(name, "Bo")))
    assert page.css_first("bdi").text() == name
    assert page.css_first(".ghoul-hand").attributes["aria-label"] == f"{name}’s hand"
    assert page.css_first(".last title").text() == f"red moon, just laid by {name}"


@pytest.mark.parametrize("language", LANGUAGES)
def test_pages_need_nothing_but_their_own_sprite(language):
    for html in (table_html(ROW, language=language), ghoul(language).page.rules()):
        page = parsed(html)
        assert page.css("[style], style, script, img") == []
        assert all(page.css(use.attributes["href"]) for use in page.css("use"))


def test_every_colour_has_a_shape_of_its_own():
    page = parsed(table_html(ROW))
    assert len({page.css_first(f"#ghoul-{each} path").attributes["d"] for each in "RGBPO"}) == 5


def test_the_rules_score_their_pictures_with_the_engine():
    captions = " ".join(each.text() for each in parsed(ghoul().page.rules()).css("figcaption"))
    assert re.findall(r"(\d+) points", captions) == ["3", "6", "12", "4"]


def test_the_largest_table_is_light():
    static = sum(path.stat().st_size for path in (ROOT / "games/ghoul/static").iterdir())
    assert len(table_html(staircase(5, 5), me=1, language="ja").encode()) + static < 50_000


def test_the_richest_hand_on_the_largest_table_is_a_page_that_a_phone_can_load():
    assert len(table_html(staircase(5, 5), language="ja").encode()) < 150_000
