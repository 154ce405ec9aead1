"""GHOUL!'s table: panning, zooming and making room for the hand."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Table

pytestmark = pytest.mark.xdist_group("browser")

SMALL_PHONE = {"width": 360, "height": 640}


def place_of_the_first_tile(page):
    return page.evaluate("""() => {
        const box = document.getElementById("ghoul-board").getBoundingClientRect();
        const cell = document.getElementById("ghoul-origin").getBoundingClientRect();
        return { x: cell.x - box.x, y: cell.y - box.y, size: cell.width };
    }""")


def test_a_zoomed_table_scrolls_in_its_box_and_stays_put_through_a_tap(tabs, site):
    page = tabs.open(Table(site, "ghoul").skip(14).path(), viewport=SMALL_PHONE)
    fitted = place_of_the_first_tile(page)
    page.get_by_label("Zoom in").click(click_count=3)
    zoomed = place_of_the_first_tile(page)
    assert zoomed["size"] == pytest.approx(fitted["size"] * 1.25**3, abs=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#ghoul-board").evaluate("box => box.scrollWidth > box.clientWidth")

    page.get_by_role("link", name="Discard…").click()
    expect(page.get_by_role("link", name="Cancel")).to_be_visible()
    assert place_of_the_first_tile(page) == pytest.approx(zoomed, abs=1)


def test_two_fingers_zoom_the_table(tabs, site):
    page = tabs.open(Table(site, "ghoul").skip(1).path(), viewport=SMALL_PHONE, has_touch=True)
    before, box = place_of_the_first_tile(page), page.locator("#ghoul-board").bounding_box()
    screen = page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 80), ("touchMove", 60), ("touchMove", 40)):
        fingers = [{"x": 180 + side, "y": box["y"] + 60} for side in (-reach, reach)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert place_of_the_first_tile(page)["size"] == pytest.approx(before["size"] / 2, abs=1)


def test_a_usual_phone_shows_the_whole_table_above_the_hand(tabs, site):
    page = tabs.open(Table(site, "ghoul").skip(1).path())
    board, hand = (page.locator(each).bounding_box() for each in ("#ghoul-board", ".ghoul-dock"))
    assert board["y"] + board["height"] <= hand["y"] + 1


def test_a_tile_that_is_laid_half_under_the_labels_comes_out_whole(tabs, site):
    page = tabs.open(Table(site, "ghoul").skip(1).path(), viewport=SMALL_PHONE)
    page.get_by_label("Zoom in").click(click_count=4)
    page.locator(".ghoul-hand .tap").first.click()
    page.locator(".target").first.evaluate("""cell => {
        const board = document.getElementById("ghoul-board");
        board.scrollBy(0, cell.getBoundingClientRect().top - board.getBoundingClientRect().top);
        cell.click();
    }""")
    tile, label = (page.locator(each).first.bounding_box() for each in (".placed", "[scope=col]"))
    assert tile["y"] >= label["y"] + label["height"]
