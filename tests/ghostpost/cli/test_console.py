import re

import pytest

from tests.support.pages import Visitor
from tests.support.world import sqlite_only


def link_in(said):
    return re.match(r"(\S+)(/host/in/\w+)\n", said).groups()


@sqlite_only
@pytest.mark.parametrize(
    ("settings", "site"),
    [
        ({}, "http://127.0.0.1:8000"),
        ({"base_url": "https://play.example.org/"}, "https://play.example.org"),
        ({"base_url": "none", "http": "0.0.0.0:8123"}, "http://127.0.0.1:8123"),
        ({"base_url": "none", "http": "[::1]:8123"}, "http://[::1]:8123"),
    ],
)
def test_the_link_leads_to_where_the_site_can_be_reached(world, host, settings, site):
    printed, path = link_in(host("console", **settings))
    assert printed == site
    assert Visitor(world).post(path).path == "/host"


def test_signing_out_ends_every_session_and_link(world, host):
    browser = Visitor(world)
    assert browser.post(link_in(host("console"))[1]).status == 200
    _, unspent = link_in(host("console"))
    host("console", "--sign-out")
    assert browser.get("/host").status == 403
    assert browser.post(unspent).status == 404
