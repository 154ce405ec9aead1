"""Every page can be read with a screen reader and on a small phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser import tour
from tests.browser.driving import PHONE, Table
from tests.support.served import Served

pytestmark = pytest.mark.xdist_group("browser")

# No script, axe included, can run in the frame in which the mailroom shows a mail.
AXE_OPTIONS = {"resultTypes": ["violations"], "iframes": False}
LOOKS = [("en", "light"), ("ja", "dark"), ("en", "dark"), ("ja", "light")]
WEIGHTS = """() => ["navigation", "resource"]
    .flatMap(type => performance.getEntriesByType(type))
    .map(each => each.decodedBodySize)"""


def faults(page):
    violations = Axe().run(page, options=AXE_OPTIONS).response["violations"]
    found = [
        f"{violation['id']}: {node['target']} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
        found.append(f"{width} px wide")
    return found


@pytest.mark.parametrize(
    ("leg", "language", "scheme"),
    [(leg, *LOOKS[number % len(LOOKS)]) for number, leg in enumerate(tour.LEGS)],
)
def test_no_page_has_a_serious_violation_or_scrolls_sideways(tabs, site, leg, language, scheme):
    page = tabs.open(locale=language, color_scheme=scheme)
    found = {}
    for stop in leg(page, site, language):
        assert page.locator("html").get_attribute("lang") == language, stop
        found[stop] = faults(page)
    assert found == {stop: [] for stop in found}
    tabs.forgive("status of 4")


def test_the_empty_mailroom_of_a_new_site_has_no_fault(tabs, tmp_path):
    with Served(tmp_path) as new_site:
        page = tabs.open(f"{new_site.url}/mailroom", locale="ja")
        assert not page.locator(".opened").count()
        assert not faults(page)
        page.close()


@pytest.mark.parametrize(("game", "players", "moves"), [("ghoul", 4, 12), ("candy", 6, 20)])
def test_a_full_table_is_a_light_page_that_fits_a_phone(tabs, site, game, players, moves):
    page = tabs.open(Table(site, game, players, "ja").skip(moves).path())
    weights = page.evaluate(WEIGHTS)
    assert len(list(filter(None, weights))) >= 8
    assert sum(weights) < 150_000
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
