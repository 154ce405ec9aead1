"""Candy's table: widths, animation and making room for the dock."""

import pytest
from playwright.sync_api import expect

from service.render.languages import ROOT
from service.text.languages import LANGUAGES
from service.views.scene import Scene
from tests.browser.driving import Table
from tests.templates.games.candy.scenes import asked, history, page, scene_of

pytestmark = pytest.mark.xdist_group("browser")

STYLES = (ROOT / "static/theme.css").read_text() + (
    ROOT / "games/candy/static/table.css"
).read_text()
SCRIPT = ROOT / "games/candy/static/table.js"
REDRAW = """table => {
    document.getAnimations().forEach(each => each.finish());
    document.querySelector("main").innerHTML = table;
    document.dispatchEvent(new Event("ghostpost:table"));
    return document.getAnimations().length;
}"""


def phone(tabs, reduced_motion="no-preference"):
    tab = tabs.open(reduced_motion=reduced_motion)
    tab.set_content(f'<!doctype html><style>{STYLES}</style><main style="padding:16px"></main>')
    tab.add_script_tag(path=SCRIPT)
    return tab


def after_a_reveal():
    return next((match, events) for match, events in history(6) if match.view(0)["mover"] == 0)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_longest_names_never_make_a_phone_scroll_sideways(tabs, language):
    tab = phone(tabs)
    for match, events in [(asked("ghost", 2)[0], ()), *history(6)[-1::-30]]:
        scene = Scene.of(match, ["W" * 40] * match.game.setup.players, 0, events)
        tab.evaluate(REDRAW, page(match, scene, language=language))
        assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_the_reveal_plays_once_and_then_only_what_is_new(tabs):
    tab = phone(tabs)
    match, events = after_a_reveal()
    table = page(match, scene_of(match, 0, events))
    assert tab.evaluate(REDRAW, table) == table.count("data-beat") >= 6
    assert tab.evaluate(REDRAW, table) == 0
    later, _ = match.play(0, match.moves(0)[0].move)
    next_table = page(later, scene_of(later, 0, events + later.events))
    assert 0 < tab.evaluate(REDRAW, next_table) <= next_table.count("data-beat") - 6


def test_nothing_moves_under_reduced_motion(tabs):
    match, events = after_a_reveal()
    tab = phone(tabs, reduced_motion="reduce")
    assert tab.evaluate(REDRAW, page(match, scene_of(match, 0, events))) == 0


def test_picking_a_ghost_brings_the_kids_out_from_under_the_dock(tabs, site):
    seat = tabs.open(Table(site, "candy", 3).skip(3).path())
    seat.locator(".candy .hand a").last.click()
    expect(seat.locator(".candy .hand .picked")).to_be_visible()
    kid, dock = (seat.locator(each).first.bounding_box() for each in (".kid", ".dock"))
    assert 0 < kid["y"] < dock["y"] - kid["height"]
