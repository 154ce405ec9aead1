"""Playing Candy in a browser, by taps alone."""

from playwright.sync_api import Locator, Page, expect

CONFIRM = ".candy .dock form button"


def tap_a_move(page: Page) -> None:
    """Make one legal move on a seat's page that has a required prompt, and press confirm.

    A seal gets a plan: the first kid on the street, and then `best`.
    """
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


def _pick(tap: Locator) -> None:
    tap.click()
    expect(tap).to_have_attribute("aria-current", "true")
    # Without JavaScript a tap loads a page, whose confirm button may still be on its way.
    tap.page.wait_for_load_state("domcontentloaded")
