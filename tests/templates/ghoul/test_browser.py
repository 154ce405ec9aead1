"""What only a browser can tell, with the table inside the real seat page."""

import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from service.web.app import WebConfig, create_app
from tests.support.needs import program
from tests.support.world import World
from tests.templates.ghoul.tapping import CONFIRM, tap_a_move


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


class Table:
    def __init__(self, world, browser, port):
        self.world, self.id = world, world.ghoul()
        self._browser, self._url = browser, f"http://127.0.0.1:{port}"

    def skip(self, moves):
        for _ in range(moves):
            self.world.move(self.id)

    def phone(self, **options):
        """The page of the player who is to move."""
        page = self._browser.new_page(viewport={"width": 360, "height": 640}, **options)
        page.goto(f"{self._url}/s/{self.world.token(self.id, self.world.awaited(self.id)[0])}")
        return page

    def moves_after_confirming(self, page):
        expect(page.locator(".ghoul-dock.resting")).to_be_attached(timeout=30_000)
        return len(self.world.moves(self.id))


@pytest.fixture
def table(sqlite_store, browser):
    world = World(sqlite_store)
    server = make_server("127.0.0.1", 0, create_app(world.site, WebConfig()), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.05,)).start()
    yield Table(world, browser, server.port)
    for context in browser.contexts:
        context.close()
    server.shutdown()
    server.server_close()


def place_of_the_first_tile(page):
    return page.evaluate("""() => {
        const box = document.getElementById("ghoul-board").getBoundingClientRect();
        const cell = document.getElementById("ghoul-origin").getBoundingClientRect();
        return { x: cell.x - box.x, y: cell.y - box.y, size: cell.width };
    }""")


@pytest.mark.parametrize("scripts", [True, False])
def test_the_opening_and_a_turn_are_made_by_taps(table, scripts):
    for moves in (1, 2):
        page = table.phone(java_script_enabled=scripts)
        tap_a_move(page)
        assert table.moves_after_confirming(page) == moves


def test_a_turn_is_made_by_keyboard(table):
    table.skip(1)
    page = table.phone()
    page.locator(".ghoul-hand a").first.press("Enter")
    expect(page.locator(".target").first).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".target:not([data-focus]):focus")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator(".ghoul-dock a:focus, .placed:focus")).to_have_count(1)
    page.locator(CONFIRM).press("Enter")
    assert table.moves_after_confirming(page) == 2


def test_a_zoomed_table_scrolls_in_its_box_and_stays_put_through_a_tap(table):
    table.skip(14)
    page = table.phone()
    fitted = place_of_the_first_tile(page)
    page.get_by_label("Zoom in").click(click_count=3)
    zoomed = place_of_the_first_tile(page)
    assert zoomed["size"] == pytest.approx(fitted["size"] * 1.25**3, abs=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#ghoul-board").evaluate("box => box.scrollWidth > box.clientWidth")

    page.get_by_role("link", name="Discard…").click()
    expect(page.get_by_role("link", name="Cancel")).to_be_visible()
    assert place_of_the_first_tile(page) == pytest.approx(zoomed, abs=1)


def test_two_fingers_zoom_the_table(table):
    table.skip(1)
    page = table.phone(has_touch=True)
    before, box = place_of_the_first_tile(page), page.locator("#ghoul-board").bounding_box()
    screen = page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 80), ("touchMove", 60), ("touchMove", 40)):
        fingers = [{"x": 180 + side, "y": box["y"] + 60} for side in (-reach, reach)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert place_of_the_first_tile(page)["size"] == pytest.approx(before["size"] / 2, abs=1)


def test_picking_a_tile_brings_the_table_out_from_under_the_hand(table):
    table.skip(1)
    page = table.phone()
    page.locator(".ghoul-hand a").first.click()
    expect(page.locator(".target").first).to_be_attached()
    board, hand = (page.locator(each).bounding_box() for each in ("#ghoul-board", ".ghoul-dock"))
    assert board["y"] >= 0
    assert board["y"] + board["height"] <= hand["y"] + 1
