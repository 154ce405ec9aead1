"""From the host's terminal to their phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import new_address
from tests.browser.test_every_page import faults
from tests.support.host import ghostpost

pytestmark = pytest.mark.xdist_group("browser")


def test_a_host_seats_a_table_and_finds_it_and_its_mail(tabs, site):
    settings = {"data": site.folder / "data", "http": f"127.0.0.1:{site.http_port}"}
    ada = new_address("ada")
    ghostpost("new", "ghoul", f"Ada <{ada}>", f"Bo <{new_address('bo')}>", **settings)
    page = tabs.open(ghostpost("console", base_url="none", **settings).split()[0])
    page.get_by_role("button", name="Sign in as the host").dblclick()
    expect(page.locator("h1")).to_have_text("The site’s health")
    assert not faults(page)
    for tab, field, found in (("Matches", "q", "Ada and Bo"), ("Mail", "address", "Invitation")):
        page.locator(".console-tabs").get_by_text(tab).click()
        page.fill(f"[name={field}]", ada)
        page.keyboard.press("Enter")
        page.wait_for_url(f"**/host/*{field}=*")
        expect(page.locator("main")).to_contain_text(found)
        assert not faults(page)
    page.get_by_role("button", name="Sign out as the host").click()
    expect(page.locator("main")).to_contain_text("not signed in")
    tabs.forgive("status of 403")
