"""The mailroom of a real `ghostpost serve` that has no relay."""

import re
from urllib.parse import urlencode

import pytest

from service.web.app import WebConfig, create_app
from tests.support.needs import eventually
from tests.support.served import Served

FORM = {"Content-Type": "application/x-www-form-urlencoded"}

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("mailroom")]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Served(tmp_path_factory.mktemp("mailroom")) as served:
        yield served


def test_a_newcomer_plays_the_demo_to_its_end_by_replying(served):
    opened = served.request("POST", "/mailroom/demo", "game=ghoul", FORM)
    assert opened.status == 303

    def newest(words=""):
        page = served.request("GET", opened.getheader("Location") + "&text").text
        return re.search(rf"<h2>[^<]*{words}", page) and "/s/" in page and page

    page = eventually(newest, "the first mail")
    token = re.search(r"/s/(\w+)", page)[1]
    path = "/matches/" + re.search(r"/m/(\w+)", served.request("GET", f"/s/{token}").text)[1]
    answered = None
    while served.api(path)[1]["status"] == "playing":
        page = newest("Your turn")
        action = page and re.search(r'action="(/mailroom/\d+)"', page)[1]
        if action and action != answered:
            move = served.api(f"{path}/moves", token=token)[1][0]["move"]
            assert served.request("POST", action, urlencode({"text": move}), FORM).status == 303
            answered = action

    moves = served.api(f"{path}/record")[1]["moves"]
    assert {move.get("by") for move in moves if move["seat"] == 0} == {None}
    assert "<table" in served.request("GET", answered).text


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "play.example.org"},
        {"Host": "127.0.0.1.example.org:8000"},
        {"X-Forwarded-For": "192.0.2.1"},
        {"Forwarded": "for=192.0.2.1"},
        {"Via": "1.1 proxy"},
    ],
)
def test_it_refuses_a_proxied_request_or_a_foreign_host(served, headers):
    assert served.request("GET", "/mailroom", headers=headers).status == 403


@pytest.mark.parametrize(
    "headers", [{"Sec-Fetch-Site": "cross-site"}, {"Origin": "https://example.org"}]
)
def test_another_site_cannot_post_to_it(served, headers):
    assert served.request("POST", "/mailroom/demo", "", FORM | headers).status == 403


def test_it_exists_only_where_the_settings_allow(sqlite_world):
    client = create_app(sqlite_world.site, WebConfig()).test_client()
    assert client.get("/mailroom").status_code == 404
