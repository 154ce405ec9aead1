"""What only a browser does with a form or a reload."""

from playwright.sync_api import expect

from tests.browser.driving import Table, mailed_link


def test_enter_keeps_a_note_private_and_sends_talk(tabs, site):
    table = Table(site, "ghoul")
    page = tabs.open(table.path(0))
    page.get_by_text("Note to self").click()
    for box, text in (("#note-text", "My secret plan"), ("#talk-text", "Boo!")):
        page.locator(box).fill(text)
        page.locator(box).press("Enter")
    expect(page.locator(".talk li")).to_have_text(["Private note My secret plan", "Ada Boo!"])
    expect(tabs.open(table.path(1)).locator(".talk li")).to_have_text(["Ada Boo!"])


def test_the_mailroom_keeps_its_mailbox_and_its_mail_in_view(tabs, site):
    for _ in range(3):
        table = Table(site, "ghoul", players=4)
    for address in table.addresses:
        mailed_link(site, address, "s")
    page = tabs.open("/mailroom")
    mailbox = page.locator(".mailboxes [aria-current]").inner_text()
    expect(page.locator(".opened h2")).to_be_in_viewport()
    with page.expect_navigation():
        Table(site, "ghoul")
    expect(page.locator(".mailboxes [aria-current]")).to_have_text(mailbox)
    page.locator(".mailboxes summary").click()
    page.get_by_role("link", name=table.addresses[0]).click()
    expect(page.locator(".mailboxes [aria-current]")).to_have_text(table.addresses[0])
