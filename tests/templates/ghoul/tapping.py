"""Playing GHOUL! in a browser, by taps alone."""

from playwright.sync_api import Page, expect

CONFIRM = ".ghoul-actions form button"


def tap_a_move(page: Page) -> None:
    """Make one legal move on a seat's page that has a prompt, and press the confirm button.

    It lays tiles for as long as one fits, so that a match is soon over, and otherwise discards.
    """
    expect(page.locator("#ghoul-status")).to_be_visible()
    tiles = page.locator(".ghoul-hand a")
    placed = page.locator(".ghoul-board .placed")
    laid = placed.count()
    while tiles.count():
        tiles.first.click()
        page.locator(".ghoul-board .target").first.click()
        laid += 1
        expect(placed).to_have_count(laid)
        # Without JavaScript the hand, which follows the table, may still be loading.
        expect(page.locator(".ghoul-actions a")).to_be_attached()
    if not laid:
        page.locator("#ghoul-discard").click()
        tiles.first.click()
    page.locator(CONFIRM).click()
