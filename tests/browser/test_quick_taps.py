"""However fast the taps and however slow the network, the move played is the one on the screen."""

from itertools import count
from random import Random
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from tests.browser.driving import Table, glance
from tests.browser.slow_network import delay, hold, release
from tests.browser.tapping import CONFIRM

pytestmark = pytest.mark.xdist_group("browser")

# All that a draft changes, on the page itself or in the HTML that is given.
DRAWING = """html => {
    const page = html ? new DOMParser().parseFromString(html, "text/html") : document;
    const text = element => element.textContent.replace(/\\s+/g, " ").trim();
    const parts = "#table :is(a, [data-focus], [data-legal], .hand, form input, form button)";
    return [...page.querySelectorAll(parts)].filter(each => each.name !== "revision").map(each => [
        each.id, [...each.classList].sort().join(" "), each.value, text(each),
        each.getAttribute("href"), each.ariaLabel, each.ariaCurrent, each.ariaDisabled,
        [...each.querySelectorAll("use")].map(use => use.getAttribute("href")).join(),
    ]);
}"""
# The move as a player reads it off the pieces. The button is tapped in that same instant.
READ_AND_PLAY = {
    "ghoul": """() => {
        const all = selector => [...document.querySelectorAll(selector)];
        const tile = link => {
            const [colour, symbol, mini] = [...link.querySelectorAll("use")];
            return colour.href.baseVal.at(-1) + symbol.href.baseVal.at(-1) + (mini ? "+" : "");
        };
        const cell = ({ parentElement: td }) =>
            td.closest("table").rows[0].cells[td.cellIndex].textContent
            + td.parentElement.cells[0].textContent;
        const laid = all(".placed").map(link => `${tile(link)} ${cell(link)}`);
        const move = laid.length ? ["play", ...laid] : ["discard", ...all(".chosen").map(tile)];
        document.querySelector("form.confirm button").click();
        return move.join(" ");
    }""",
    "candy": """() => {
        const all = selector => [...document.querySelectorAll(selector)];
        const treats = all(".drawn .picked use").map(use => use.href.baseVal.split("-")[1]);
        const ghosts = all(".hand .picked b").map(number => number.textContent);
        const kids = all(".cover.picked")
            .sort((a, b) => a.textContent.localeCompare(b.textContent));
        const plan = kids.map(kid => kid.parentElement.querySelector(".place").textContent);
        const isHaunt = kids.some(kid => kid.textContent === "✓");
        if (all(".button.best.picked").length && !isHaunt) plan.push("best");
        const answer = all(".answers a").findIndex(each => each.matches(".picked")) + 1;
        const parts = { keep: treats, ghost: ghosts, haunt: plan, choose: answer ? [answer] : [] };
        document.querySelector("form.confirm button").click();
        const picked = Object.entries(parts).filter(([, items]) => items.length);
        return picked.flat(2).join(" ") || "haunt none";
    }""",
}
ONWARD = "#table a.tap:not(.picked, .placed, .chosen, .button)"
BURST = """async taps => {
    for (const [id, pause] of taps) {
        document.getElementById(id).click();
        await new Promise(go => setTimeout(go, pause));
    }
}"""


def fetched(site, href):
    address = urlsplit(href)
    response = site.request("GET", f"{address.path}?{address.query}")
    assert response.status == 200
    return response.text


def walk(site, path, dice):
    """With no script: each tap's id and the page that it leads to, until there is a button."""
    tree = LexborHTMLParser(fetched(site, path))
    for step in count():
        # In the end it stops undoing, or a long opening might never be finished.
        onward = tree.css("#table .target") or tree.css(ONWARD)
        link = dice.choice(onward if onward and step > 8 else onward + tree.css("#table a.tap"))
        html = fetched(site, link.attributes["href"])
        yield link.id, html
        tree = LexborHTMLParser(html)
        if tree.css("#table form.confirm") and dice.random() < 0.35:
            return


@pytest.mark.parametrize(
    ("game", "players", "skipped", "language"),
    [
        ("ghoul", 2, 0, "en"),
        ("ghoul", 3, 4, "ja"),
        ("candy", 2, 0, "en"),
        ("candy", 2, 3, "ja"),
        ("candy", 3, 6, "en"),
    ],
)
def test_with_no_network_a_tap_draws_what_its_link_leads_to(
    tabs, site, game, players, skipped, language
):
    table, dice = Table(site, game, players, language).skip(skipped), Random(skipped)
    for seat in [seat for seat in range(players) if table.state(seat)["prompt"]]:
        page = tabs.open(table.path(seat))
        hold(page)
        for _ in range(2):
            for tap, html in walk(site, page.url, dice):
                page.evaluate(BURST, [[tap, 0]])
                assert page.evaluate(DRAWING) == page.evaluate(DRAWING, html)


@pytest.mark.parametrize(
    ("game", "players", "seed"),
    [("ghoul", 2, 1), ("ghoul", 4, 2), ("candy", 2, 3), ("candy", 3, 4)],
)
def test_random_quick_taps_on_a_slow_network_play_what_the_screen_shows(
    tabs, site, game, players, seed
):
    table, dice, meant = Table(site, game, players), Random(seed), []
    phones = [tabs.open() for _ in range(players)]
    for seat, phone in enumerate(phones):
        delay(phone, seed * 10 + seat)
        phone.goto(table.path(seat))
    while len(meant) < 12 and table.awaited() is not None:
        seat = dice.choice([seat for seat in range(players) if table.state(seat)["prompt"]])
        phone, start = phones[seat], fetched(site, table.path(seat))
        glance(phone)
        pulse = LexborHTMLParser(start).css_first("#live").attributes["data-pulse"]
        expect(phone.locator("#live")).to_have_attribute("data-pulse", pulse)
        taps, pages = zip(*walk(site, phone.url, dice), strict=True)
        # Both bring pages, drawn for earlier drafts, which arrive in the midst of the taps.
        table.command((seat + 1) % players, "say", f"Hurry {len(meant)}")
        phone.locator("#talk-text").fill(f"Hm {len(meant)}")
        phone.get_by_role("button", name="Say to all").click()
        phone.evaluate(BURST, [[tap, dice.choice([0, 0, 40, 150, 400])] for tap in taps])
        assert phone.evaluate(DRAWING) == phone.evaluate(DRAWING, pages[-1])
        meant.append({"seat": seat, "move": phone.evaluate(READ_AND_PLAY[game])})
        expect(phone.locator("[aria-busy=true]")).to_have_count(0)
    assert table.moves() == meant


def test_a_tile_taken_back_is_not_played(tabs, site):
    table = Table(site, "ghoul").skip(1)
    page = tabs.open(table.path())
    hold(page)
    for _ in range(2):
        page.locator(".ghoul-hand .tap").first.click()
        page.locator(".target").first.click()
    page.get_by_role("link", name="Take back").click()
    expect(page.locator(".placed")).to_have_count(1)
    meant = page.evaluate(READ_AND_PLAY["ghoul"])
    page.get_by_role("link", name="Take back").click()
    expect(page.locator(".placed")).to_have_count(1)
    release(page)
    expect(page.locator("#answer .good")).to_be_visible()
    assert table.moves()[-1]["move"] == meant


def test_the_ghost_tapped_last_is_sealed(tabs, site):
    table = Table(site, "candy", 3).skip(3)
    page = tabs.open(table.path(0))
    hold(page)
    for value in (9, 2):
        page.get_by_label(f"Ghost {value}").click()
    page.locator(CONFIRM).click(click_count=2)
    release(page)
    expect(page.locator("#answer")).to_contain_text("You sealed the 2")
    assert table.moves()[3:] == [{"seat": 0, "move": "ghost 2"}]


def test_forms_wait_their_turn_and_what_is_typed_meanwhile_stays(tabs, site):
    table = Table(site, "candy", 3).skip(3)
    page = tabs.open(table.path(0))
    hold(page)
    for _ in range(2):
        page.locator("#talk-text").fill("Ha")
        page.get_by_role("button", name="Say to all").click()
    for move in ("ghost 3", "ghost 5", "ghost 3"):
        page.locator("#move").fill(move)
        page.locator("#move").press("Enter")
    page.locator("#talk-text").fill("Half a sent")
    page.locator("#move").fill("ghost 8 hau")
    release(page)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".talk li")).to_have_text(["Ada Ha", "Ada Ha"])
    expect(page.locator("#talk-text")).to_have_value("Half a sent")
    expect(page.locator("#move")).to_have_value("ghost 8 hau")
    assert [each["move"] for each in table.moves()[3:]] == ["ghost 3", "ghost 5", "ghost 3"]


def test_a_setting_that_is_saved_and_then_put_back_ends_as_it_was(tabs, site):
    page = tabs.open(Table(site, "ghoul").path(0))
    page.locator("#settings summary").click()
    hold(page)
    for name in ("Adda", "Ada"):
        page.locator("#settings [name=name]").fill(name)
        page.get_by_role("button", name="Save").click()
    release(page)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".player.me bdi")).to_have_text("Ada")


def test_six_taps_on_next_make_six_steps(tabs, site):
    table = Table(site, "ghoul").skip(7)
    page = tabs.open(f"/m/{table.id}/replay")
    hold(page)
    page.get_by_label("Next step").click(click_count=6)
    sixth = fetched(site, f"/m/{table.id}/replay?step=6")
    expect(page.locator("#step-count")).to_have_text("Step 6 of 7")
    words = LexborHTMLParser(sixth).css_first("[data-step='6']").text()
    expect(page.locator("#step-words > :visible")).to_have_text(words)
    expect(page.locator("#step-words")).to_be_in_viewport(ratio=1)
    expect(page.locator("#players")).to_have_css("opacity", "0.6")
    release(page)
    tiles = len(LexborHTMLParser(sixth).css(".ghoul-board .tile"))
    expect(page.locator("#table:not([aria-busy]) .ghoul-board .tile")).to_have_count(tiles)
