"""A season on a phone, from the form that starts the club to the final table."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import mailed_link, new_address
from tests.support.needs import eventually

pytestmark = pytest.mark.xdist_group("browser")


def test_a_season_in_the_browser(tabs, site):
    olga, ada, bo = map(new_address, ("olga", "ada", "bo"))
    organiser = tabs.open("/")
    organiser.get_by_role("link", name="Start a club").click()
    organiser.get_by_label("The club’s name").fill("Owls")
    organiser.get_by_label("Your name").fill("Olga")
    organiser.get_by_label("Your mail address").fill(olga)
    organiser.get_by_label("I play too").uncheck()
    organiser.get_by_label("Members").fill(f"Name\tMail\nAda\t{ada}\nBo\t{bo}")
    organiser.get_by_role("button", name="Start the club").click()
    organiser.goto(mailed_link(site, olga, "club"))
    organiser.get_by_role("button", name="Confirm the club").click()
    for address in (ada, bo):
        member = tabs.open(mailed_link(site, address, "club"))
        member.get_by_role("button", name="Join the club").click()
        expect(member.locator("#club-answer")).to_contain_text("You are in the club")

    organiser.get_by_role("button", name="See what that makes").click()
    expect(organiser.locator("#club-answer")).to_contain_text("Matches in all: 1")
    organiser.get_by_role("button", name="Begin this season").click()
    expect(organiser.locator("#standings")).to_be_visible()

    def shows(selector, words):
        organiser.reload()
        return words in "".join(organiser.locator(selector).all_inner_texts())

    eventually(lambda: shows("#under-way", "Ada"), "the match")
    member.goto(mailed_link(site, bo, "s"))
    for label in ("End or resign", "Resign…", "Yes, resign"):
        member.get_by_text(label).click()
    eventually(lambda: shows("#past", "CSV"), "the result")
    assert organiser.locator(".standings tr").all_inner_texts()[1:] == [
        "1\tAda\t1\t1",
        "2\tBo\t1\t0",
    ]
    assert organiser.evaluate("document.documentElement.scrollWidth <= innerWidth")
