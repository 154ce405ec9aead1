"""Playing: by taps, by keyboard, with no script, and by mail in the mailroom."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Table, glance, new_address
from tests.browser.tapping import CONFIRM, TAP_A_MOVE

pytestmark = pytest.mark.xdist_group("browser")


@pytest.mark.parametrize("game", TAP_A_MOVE)
def test_two_phones_tap_their_way_through_a_whole_match(tabs, site, game):
    table = Table(site, game)
    phones = [tabs.open(table.path(seat)) for seat in (0, 1)]
    loaded = [phone.evaluate("performance.timeOrigin") for phone in phones]
    turns = 0
    while (seat := table.awaited()) is not None:
        phone, prompt = phones[seat], table.state(seat)["prompt"]
        glance(phone)
        phone.wait_for_selector(f'#typed-move [value="{prompt}"]', state="attached")
        TAP_A_MOVE[game](phone)
        phone.wait_for_selector("form[aria-busy=true]", state="detached")
        table.await_move(seat, prompt)
        turns += 1

    for phone in phones:
        glance(phone)
        expect(phone.locator("#result")).to_be_visible()
        expect(phone.locator("#players .score")).to_contain_text(
            [str(score) for score in table.state()["scores"]]
        )
    assert [phone.evaluate("performance.timeOrigin") for phone in phones] == loaded
    assert len(table.moves()) >= turns > 10


@pytest.mark.parametrize(("game", "skipped"), [("ghoul", 1), ("candy", 2)])
def test_a_turn_is_made_with_no_script(tabs, site, game, skipped):
    table = Table(site, game).skip(skipped)
    seat = table.awaited()
    page = tabs.open(table.path(seat), java_script_enabled=False)
    TAP_A_MOVE[game](page)
    expect(page.locator("#answer .good")).to_be_visible()
    assert [move["seat"] for move in table.moves()[skipped:]] == [seat]


def tab_to(page, selector):
    for _ in range(40):
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {selector}")


def test_a_turn_of_ghoul_is_made_by_keyboard_alone(tabs, site):
    table = Table(site, "ghoul").skip(1)
    page = tabs.open(table.path())
    tab_to(page, ".ghoul-hand .tap")
    page.keyboard.press("Enter")
    expect(page.locator(".target").first).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".target").first).not_to_be_focused()
    expect(page.locator(".target:focus")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.locator(".ghoul-dock a:focus, .placed:focus")).to_have_count(1)
    tab_to(page, CONFIRM)
    page.keyboard.press("Enter")
    expect(page.locator(".ghoul-dock.resting")).to_be_visible()
    assert len(table.moves()) == 2


def test_a_turn_of_candy_is_made_by_keyboard_alone(tabs, site):
    table = Table(site, "candy", 3).skip(3)
    page = tabs.open(table.path())
    tab_to(page, ".candy .hand a")
    page.keyboard.press("Enter")
    expect(page.locator(".candy .hand .picked")).to_be_focused()
    tab_to(page, CONFIRM)
    page.keyboard.press("Enter")
    expect(page.locator("#answer .good")).to_be_visible()
    assert len(table.moves()) == 4


def read_mail(page, address, subject=""):
    """Open a mailbox, and wait for its latest mail to have this in its subject."""
    mailbox = page.locator(".mailboxes a", has_text=address)
    expect(mailbox).to_be_attached()
    page.goto(mailbox.get_attribute("href"))  # it may be folded away among other tests' mailboxes
    expect(page.locator(".mailboxes [aria-current]")).to_have_text(address)
    expect(page.locator(".opened h2")).to_contain_text(subject)


def reply(page, text):
    page.get_by_label("Your reply").fill(text)
    with page.expect_navigation():
        page.get_by_role("button", name="Send").click()


def test_a_newcomer_starts_a_match_with_a_friend_and_moves_by_mail(tabs, site):
    ada, bo = new_address("ada"), new_address("bo")
    page = tabs.open("/")
    page.get_by_label("Your name").fill("Ada")
    page.get_by_label("Your mail address").fill(ada)
    friend = page.get_by_role("group", name="Player 2")
    friend.get_by_label("Name").fill("Bo")
    friend.get_by_label("Mail address").fill(bo)
    page.get_by_role("button", name="Start the match").click()
    page.get_by_role("link", name="Open the mailroom").click()

    read_mail(page, ada)
    expect(page.locator(".mailboxes a", has_text=bo)).to_have_count(0)
    reply(page, "join")
    read_mail(page, bo, "Ada")
    mail = page.frame_locator(".opened iframe")
    token = mail.locator('a[href*="/s/"]').first.get_attribute("href").rpartition("/")[2]
    reply(page, "join")

    seat = tabs.open(f"/s/{token}")
    expect(seat.locator("#table")).to_be_visible()
    opener = bo if seat.locator("#move").count() else ada
    read_mail(page, opener, re.compile("your (turn|move)", re.IGNORECASE))
    page.wait_for_load_state()
    example = mail.locator("p", has_text="Your opening is laid").get_by_role("link")
    tiles = example.inner_text()
    example.click()
    expect(page.get_by_label("Your reply")).to_have_value(tiles)
    page.get_by_role("button", name="Send").click()
    glance(seat)
    expect(seat.locator(".ghoul-board .last").first).to_be_visible()
