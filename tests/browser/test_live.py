"""A page that stays open while the match, or the connection, changes under it."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Table, glance
from tests.browser.tapping import CONFIRM

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture
def table(site):
    return Table(site, "ghoul").skip(1)


def lay_a_tile(page):
    page.locator(".ghoul-hand .tap").first.click()
    page.locator(".target").first.click()
    expect(page.locator(".placed")).to_have_count(1)


def test_the_tab_says_when_it_is_my_turn(tabs, table):
    page = tabs.open(table.path(1 - table.awaited()))
    page.locator("#talk-text").fill("Half a sent")
    expect(page).to_have_title("GHOUL! · Ghostpost")
    table.skip(1)
    expect(page).to_have_title("● Your turn in GHOUL! · Ghostpost")
    assert "icon-turn" in page.locator("[rel=icon]").get_attribute("href")
    expect(page.locator("#talk-text")).to_have_value("Half a sent")
    table.skip(1)
    expect(page).to_have_title("GHOUL! · Ghostpost")


def waiting_page(tabs, table):
    """The page of the player who is not to move, once it waits for news, on the test's clock."""
    page = tabs.open()
    page.clock.install()
    with page.expect_response("**/pulse"):
        page.goto(table.path(1 - table.awaited()))
    return page


def test_a_long_quiet_page_hears_of_a_move_without_asking_again(tabs, table):
    page = waiting_page(tabs, table)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 30)  # no timer of the page's runs now
    table.skip(1)
    expect(page).to_have_title("● Your turn in GHOUL! · Ghostpost")


def test_a_page_whose_connection_has_gone_silent_asks_again(tabs, table):
    page = waiting_page(tabs, table)
    with page.expect_response("**/pulse"):
        page.clock.fast_forward(90_000)
    table.skip(1)
    expect(page).to_have_title("● Your turn in GHOUL! · Ghostpost")


def test_more_windows_than_a_browser_has_connections_all_keep_up(tabs, table):
    mover = tabs.open(table.path())
    windows = [mover.context.new_page() for _ in range(6)]
    for window in windows:
        with window.expect_response("**/pulse"):
            window.goto(table.path(1 - table.awaited()))
    lay_a_tile(mover)
    mover.locator(CONFIRM).click()
    for window in windows:
        expect(window).to_have_title("● Your turn in GHOUL! · Ghostpost")


def test_a_half_made_move_gives_way_when_its_turn_has_passed(tabs, table):
    page = tabs.open(table.path())
    lay_a_tile(page)
    table.skip(2)
    glance(page)
    expect(page.locator("#answer")).to_contain_text("The match has moved on")
    expect(page.locator(".placed")).to_have_count(0)


def test_a_page_that_slept_through_its_turn_never_plays_a_later_one(tabs, table):
    page = tabs.open()
    page.route("**/pulse", lambda route: route.abort())
    page.goto(table.path())
    lay_a_tile(page)
    tiles_before = len(table.state()["view"]["board"])
    table.skip(2)
    page.locator(CONFIRM).click()
    expect(page.locator("#answer .bad")).to_be_visible()
    expect(page.locator(".ghoul-board .tile")).to_have_count(len(table.state()["view"]["board"]))
    assert len(table.state()["view"]["board"]) > tiles_before
    assert len(table.moves()) == 3
    tabs.forgive("ERR_FAILED")
    tabs.forgive("status of 409")


def test_a_half_made_move_outlasts_a_reload(tabs, table):
    page = tabs.open(table.path())
    lay_a_tile(page)
    page.reload()
    expect(page.locator(".placed")).to_have_count(1)


def test_a_move_is_tapped_offline_and_goes_when_the_connection_is_back(tabs, table):
    page = tabs.open(table.path())
    page.context.set_offline(True)
    lay_a_tile(page)
    page.locator(CONFIRM).click()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator(".placed")).to_have_count(1)
    page.context.set_offline(False)
    expect(page.locator("#answer .good")).to_be_visible()
    expect(page.locator("#offline")).to_be_hidden()
    assert len(table.moves()) == 2
    tabs.forgive("ERR_INTERNET_DISCONNECTED")


def lose_the_next_answer(page, meanwhile=lambda: None):
    def deliver_and_drop(route):
        route.fetch()
        meanwhile()
        route.abort()

    page.route(lambda url: url == page.url, deliver_and_drop, times=1)


def test_a_move_whose_answer_was_lost_counts_once(tabs, table):
    page = tabs.open(table.path())
    lay_a_tile(page)
    lose_the_next_answer(page, meanwhile=lambda: table.skip(1))
    page.locator(CONFIRM).click()
    expect(page.locator("#answer .good")).to_be_visible()
    expect(page.locator("#offline")).to_be_hidden()
    assert len(table.moves()) == 3
    tabs.forgive("ERR_FAILED")


def test_talk_whose_answer_was_lost_is_said_once(tabs, table):
    page = tabs.open(table.path())
    page.locator("#talk-text").fill("Boo!")
    lose_the_next_answer(page)
    page.get_by_role("button", name="Say to all").click()
    expect(page.locator("#answer .good")).to_be_visible()
    expect(page.locator("#talk-text")).to_have_value("")
    expect(page.locator(".talk li")).to_have_count(1)
    tabs.forgive("ERR_FAILED")
