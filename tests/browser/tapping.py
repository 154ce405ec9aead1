"""Making one legal move by taps alone, on a seat's page that has a required prompt."""

from playwright.sync_api import expect

CONFIRM = "form.confirm button"


def _ghoul(page):
    """Lays tiles for as long as one fits, so that a match is soon over, and otherwise discards."""
    expect(page.locator("#ghoul-status")).to_be_visible()
    tiles = page.locator(".ghoul-hand .tap")
    placed = page.locator(".ghoul-board .placed")
    laid = placed.count()
    while tiles.count():
        tiles.first.click()
        page.locator(".ghoul-board .target").first.click()
        laid += 1
        expect(placed).to_have_count(laid)
        # Without JavaScript the hand, which follows the table, may still be loading.
        expect(page.locator(".ghoul-actions .tap")).to_be_attached()
    if not laid:
        page.locator("#ghoul-discard").click()
        tiles.first.click()
    page.locator(CONFIRM).click()


def _candy(page):
    """A seal gets a plan: the first kid on the street, and then `best`."""
    expect(page.locator("#candy-guide")).to_be_visible()
    hands = page.locator(".candy .hand")
    treats = page.locator(".candy .drawn a")
    answers = page.locator(".candy .answers a")
    kid = page.locator(".candy .cover").first
    if sets := hands.count():
        for hand in range(sets):
            _pick(hands.nth(hand).locator("a").last)
        _pick(kid)
        _pick(page.locator("#candy-tap-best"))
    elif treats.count():
        for treat in treats.all():
            if not page.locator(CONFIRM).count():
                _pick(treat)
    else:
        _pick(answers.first if answers.count() else kid)
    page.locator(CONFIRM).click()


def _pick(tap):
    tap.click()
    expect(tap).to_have_attribute("aria-current", "true")
    # Without JavaScript a tap loads a page, whose confirm button may still be on its way.
    tap.page.wait_for_load_state("domcontentloaded")


TAP_A_MOVE = {"ghoul": _ghoul, "candy": _candy}
