"""Every page in each of its states. Each leg stops at some, and names them."""

from playwright.sync_api import expect

from tests.browser.driving import Table, mailed_link, new_address
from tests.browser.tapping import CONFIRM


def press(page, verb):
    page.locator(f'form:has([name="verb"][value="{verb}"]) button').first.click()


def open_drawers(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => { each.open = true })")


def front(page, site, language):
    page.goto("/")
    yield "front"
    address = new_address("ada")
    for field, text in {"name": "Ada", "address": address, "address1": address}.items():
        page.locator(f'#start [name="{field}"]').fill(text)
    page.locator("#start > button").click()
    expect(page.get_by_role("alert")).to_be_visible()
    yield "refused start"
    page.locator('#start [name="name1"]').fill("Zoë")
    page.locator('#start [name="address1"]').fill(new_address("zoe"))
    page.locator('#start [name="kind2"]').select_option("open")
    page.locator("#start > button").click()
    page.wait_for_url("**/check-your-mail*")
    yield "check your mail"
    page.goto(mailed_link(site, address, "s"))
    yield "lobby to confirm"
    press(page, "join")
    open_seat = page.locator("#share-link").input_value()
    yield "lobby"
    page.context.clear_cookies(path="/j/")  # or the link leads back to the starter's seat
    page.goto(open_seat)
    yield "open seat"


def rules(page, site, language):
    for game in ("ghoul", "candy"):
        page.goto(f"/rules/{game}")
        yield f"rules of {game}"


def ghoul(page, site, language):
    table = Table(site, "ghoul", language=language)
    page.goto(table.path())
    yield "ghoul opening"
    table.skip(8).command(0, "say", "Boo! Your move.")
    page.goto(table.path())
    page.locator(".ghoul-hand .tap").first.click()
    expect(page.locator(".target").first).to_be_attached()
    yield "ghoul tile picked"
    page.locator(".target").first.click()
    expect(page.locator(CONFIRM)).to_be_visible()
    open_drawers(page)
    yield "ghoul tile laid"
    page.goto(f"/m/{table.id}")
    yield "ghoul spectators"
    page.goto(table.end().path(0))
    yield "ghoul finished"
    page.goto(f"{table.path(0)}/replay?step=6")
    expect(page.locator(".chart")).to_be_visible()
    yield "ghoul replay"


def candy(page, site, language):
    table = Table(site, "candy", 3, language)
    page.goto(table.path())
    yield "candy opening"
    page.goto(table.skip(9).path())
    page.locator(".candy .hand a").last.click()
    expect(page.locator(CONFIRM)).to_be_visible()
    yield "candy ghost picked"
    page.goto(table.skip(4).path())
    page.locator("#move").fill("haunt 99")
    page.locator("#move").press("Enter")
    expect(page.locator("#answer .bad")).to_be_visible()
    yield "candy refusal"
    page.goto(f"/m/{table.id}")
    yield "candy spectators"
    page.goto(table.end().path(0))
    yield "candy finished"
    page.goto(f"/m/{table.id}/replay?step=6")
    yield "candy replay"


def account(page, site, language):
    table = Table(site, "ghoul", language=language)
    address = table.addresses[table.awaited()]
    mailed_link(site, address, "s")
    page.goto("/me")
    yield "sign in"
    page.locator('[name="address"]').fill(address)
    page.locator("main button").click()
    page.wait_for_url("**/me?sent")
    yield "link sent"
    page.goto(mailed_link(site, address, "in"))
    yield "welcome"
    page.locator("main button").click()
    expect(page.locator(".matches .mine")).to_be_visible()
    open_drawers(page)
    yield "my matches"
    press(page, "links")
    page.goto(mailed_link(site, address, "c"))
    yield "confirm"
    page.goto(mailed_link(site, address, "u"))
    yield "unsubscribe"


def dead_ends(page, site, language):
    page.goto(f"/s/{'a' * 32}")
    yield "dead link"
    page.goto("/attic")
    yield "error"


def mailroom(page, site, language):
    page.goto("/mailroom")
    page.locator('.demo [value="ghoul"]').click()
    page.wait_for_url("**/mailroom?to=*")
    expect(page.locator(".opened iframe")).to_be_visible()
    yield "mailroom"
    page.locator('.opened a[href$="text"]').click()
    expect(page.locator(".opened pre")).to_be_visible()
    yield "mailroom in plain text"


LEGS = (front, rules, ghoul, candy, account, dead_ends, mailroom)
