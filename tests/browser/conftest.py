import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import PATIENCE_MS, Tabs, launch
from tests.support.served import Served


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    with Served(tmp_path_factory.mktemp("site"), visitor_limit=1000) as served:
        yield served


@pytest.fixture
def tabs(browser, site):
    """Any error on any tab's console fails the test, unless the test forgives it."""
    tabs = Tabs(browser, site)
    yield tabs
    tabs.close()
    assert not tabs.errors()
