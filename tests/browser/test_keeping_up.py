"""What is new comes into sight on a small phone, and what is no longer true goes."""

import pytest
from playwright.sync_api import expect

from service.text.languages import LANGUAGES
from tests.browser.driving import Table, glance
from tests.browser.slow_network import hold, hold_pages, release
from tests.browser.tapping import CONFIRM

pytestmark = pytest.mark.xdist_group("browser")

SMALL_PHONE = {"width": 360, "height": 600}
TO_THE_FOOT = "scrollTo(0, document.body.scrollHeight)"
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("#table *")]
    .filter(each => [...each.childNodes].some(node => node.nodeValue?.trim()))
    .map(each => parseFloat(getComputedStyle(each).fontSize)))"""
# Whether a tap that lands in the very instant of the next update would press each button.
TAP_AS_IT_CHANGES = """() => {
    const isHit = button => {
        const { x, y, width, height } = button.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === button;
    };
    document.addEventListener("ghostpost:table", () => queueMicrotask(() => {
        const buttons = [...document.querySelectorAll("form button")];
        window.pressed = buttons.filter(isHit).map(button => button.textContent);
    }));
}"""


def test_the_reveal_and_the_result_come_into_sight(tabs, site):
    table = Table(site, "candy", 3).skip(5)
    page = tabs.open(table.path(0), viewport=SMALL_PHONE)
    page.evaluate(TO_THE_FOOT)
    table.skip(1)
    glance(page)
    expect(page.locator(".reveal")).to_be_in_viewport(ratio=1)
    page.evaluate(TO_THE_FOOT)
    table.end()
    glance(page)
    expect(page.locator("#result h2")).to_be_in_viewport(ratio=1)


def test_new_talk_shows_wherever_i_am_and_moves_nothing_under_my_thumb(tabs, site):
    table = Table(site, "ghoul").skip(1)
    page = tabs.open(table.path(), viewport=SMALL_PHONE)
    hand = page.locator(".ghoul-dock").bounding_box()
    table.command(1 - table.awaited(), "say", "Boo!")
    glance(page)
    expect(page.locator(".headline")).to_be_in_viewport(ratio=1)
    assert page.locator(".ghoul-dock").bounding_box() == pytest.approx(hand, abs=1)
    page.locator(".headline a").click()
    expect(page.locator(".talk li")).to_be_in_viewport()
    expect(page.locator(".headline")).to_be_hidden()


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("en", ["2 days 22 hours left", "30 minutes", "no time left"]),
        ("ja", ["残り2日22時間", "残り30分", "残り時間なし"]),
    ],
)
def test_the_countdown_ticks_with_no_word_from_the_server(tabs, site, language, texts):
    page = tabs.open()
    page.route("**/pulse", lambda route: route.abort())
    page.clock.install()
    page.goto(Table(site, "ghoul", language=language).path())
    for minutes, text in zip((90, 4200, 60), texts, strict=True):
        page.clock.fast_forward(minutes * 60_000 - 15_000)
        expect(page.locator("#players time")).to_contain_text(text)
    tabs.forgive("ERR_FAILED")


def test_with_no_script_a_waiting_page_offers_to_look_again(tabs, site):
    table = Table(site, "ghoul")
    path = table.path(1 - table.awaited())
    expect(tabs.open(path).get_by_role("link", name="Look again")).to_be_hidden()
    page = tabs.open(path, java_script_enabled=False)
    table.skip(1)
    page.get_by_role("link", name="Look again").click()
    expect(page.locator("#ask.mine")).to_be_visible()


def test_an_earlier_success_is_not_shown_while_a_move_is_on_its_way(tabs, site):
    page = tabs.open()
    page.clock.install()
    page.goto(Table(site, "candy", 3).skip(3).path(0))
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    page.get_by_label("Ghost 9").click()
    page.locator(CONFIRM).click()
    expect(page.locator("#answer .good")).to_be_visible()
    hold(page)
    page.get_by_label("Ghost 2").click()
    page.locator(CONFIRM).click()
    expect(page.locator("#answer")).to_be_empty()


def test_a_button_that_jumps_under_my_thumb_takes_no_tap_at_first(tabs, site):
    table = Table(site, "ghoul").skip(1)
    page = tabs.open(table.path(), viewport=SMALL_PHONE)
    page.evaluate(TAP_AS_IT_CHANGES)
    table.command(1 - table.awaited(), "end")
    glance(page)
    expect(page.get_by_role("button", name="Agree to stop")).to_be_in_viewport()
    assert page.evaluate("pressed") == []
    page.get_by_role("button", name="Agree to stop").click()
    expect(page.locator("#result")).to_be_visible()


def test_a_button_that_stays_where_it_was_takes_a_tap_through_an_update(tabs, site):
    table = Table(site, "candy", 3).skip(3)
    page = tabs.open(table.path(0), viewport=SMALL_PHONE)
    page.get_by_label("Ghost 9").click()
    page.evaluate(TAP_AS_IT_CHANGES)
    table.command(1, "say", "Boo!")
    glance(page)
    expect(page.locator(".headline")).to_be_visible()
    assert page.evaluate("pressed") == ["Seal"]


def test_an_answer_that_has_gone_does_not_come_back_with_a_slow_update(tabs, site):
    table = Table(site, "ghoul").skip(1)
    page = tabs.open(table.path())
    page.locator("#move").fill("play XX Z99")
    page.locator("#move").press("Enter")
    expect(page.locator("#answer .bad")).to_be_visible()
    hold_pages(page)
    table.command(1 - table.awaited(), "say", "Boo!")
    page.wait_for_function("() => window.isHolding")
    page.locator("#answer .bad").click()
    release(page)
    expect(page.locator(".headline")).to_be_visible()
    assert page.locator("#answer .bad").count() == 0
    tabs.forgive("status of 422")


def test_a_failure_of_the_site_is_not_called_a_dropped_connection(tabs, site):
    page = tabs.open(Table(site, "ghoul").path())
    page.route(page.url, lambda route: route.fulfill(status=500, body="Oops"), times=1)
    page.locator("#talk-text").fill("Boo!")
    page.get_by_role("button", name="Say to all").click()
    expect(page.locator("#failed")).to_be_visible()
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.locator("#talk-text")).to_have_value("Boo!")
    page.get_by_role("button", name="Say to all").click()
    expect(page.locator(".talk li")).to_have_count(1)
    expect(page.locator("#failed")).to_be_hidden()
    tabs.forgive("status of 500")


def test_a_question_about_a_typed_move_comes_into_sight_and_outlasts_talk(tabs, site):
    table = Table(site, "ghoul").skip(1)
    page = tabs.open(table.path(), viewport=SMALL_PHONE)
    tile = table.state()["view"]["hands"][table.awaited()][0]
    page.locator("#move").fill(f"hmm, discard {tile} I suppose")
    page.locator("#move").press("Enter")
    expect(page.locator("#question button")).to_be_in_viewport()
    table.command(1 - table.awaited(), "say", "Boo!")
    glance(page)
    expect(page.locator(".headline")).to_be_attached()
    page.locator("#question button").click()
    expect(page.locator("#answer .good")).to_contain_text("under the pile")
    tabs.forgive("status of 422")


@pytest.mark.parametrize("language", LANGUAGES)
def test_four_players_leave_room_for_the_whole_table_and_my_hand(tabs, site, language):
    page = tabs.open(Table(site, "ghoul", 4, language).skip(2).path(), viewport=SMALL_PHONE)
    board, hand = (page.locator(each).bounding_box() for each in ("#ghoul-board", ".ghoul-dock"))
    assert 0 <= board["y"] <= hand["y"] - board["height"]
    assert hand["y"] + hand["height"] <= SMALL_PHONE["height"]


def test_no_text_of_candy_is_under_ten_pixels(tabs, site):
    page = tabs.open(Table(site, "candy", 3).skip(8).path(), viewport=SMALL_PHONE)
    assert page.evaluate(SMALLEST_TEXT) >= 10
