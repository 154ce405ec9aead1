"""What only a browser does with a form or a reload."""

from playwright.sync_api import expect

from tests.browser.driving import Table, mailed_link


def test_enter_does_not_choose_between_talk_and_a_note(tabs, site):
    page = tabs.open(Table(site, "ghoul").path())
    page.locator("#talk-text").fill("My secret plan")
    page.locator("#talk-text").press("Enter")
    page.get_by_role("button", name="Note to self").click()
    expect(page.locator(".talk li.note")).to_have_count(1)
    expect(page.locator(".talk li")).to_have_count(1)


def test_the_mailroom_keeps_its_mailbox_and_its_mail_in_view(tabs, site):
    for _ in range(3):
        table = Table(site, "ghoul", players=4)
    for address in table.addresses:
        mailed_link(site, address, "s")
    page = tabs.open("/mailroom")
    mailbox = page.locator(".pigeonholes [aria-current]").inner_text()
    expect(page.locator(".opened h2")).to_be_in_viewport()
    with page.expect_navigation():
        Table(site, "ghoul")
    expect(page.locator(".pigeonholes [aria-current]")).to_have_text(mailbox)
