from datetime import timedelta

import pytest

from service.admin import console
from service.admin.restore import restore_site
from service.runtime.tokens import Purpose
from service.store import Store, backup
from tests.support.console import console_link, signed_in_host
from tests.support.pages import Visitor
from tests.support.world import World, sqlite_only

PAGES = ("/host", "/host/", "/host/matches", "/host/stuck", "/host/mail")


def is_in(visitor):
    (status,) = {visitor.get(path).status for path in PAGES}
    assert status in (200, 403)
    return status == 200


def cookie_of(visitor):
    return visitor.client.get_cookie("host", path="/host")


def with_cookie(world, value):
    visitor = Visitor(world)
    visitor.client.set_cookie("host", value, path="/host")
    return visitor


def test_a_link_is_spent_by_its_button_and_not_by_a_look(world):
    link, previewer, host = console_link(world), Visitor(world), Visitor(world)
    assert previewer.get(link).status == previewer.client.head(link).status_code == 200
    assert not is_in(previewer)
    door = host.get(link)
    assert door.submit("main button").path == "/host"
    assert is_in(host)
    assert door.submit("main button").path == host.get(link).path == "/host"  # a second tap
    assert previewer.get(link).status == previewer.post(link).status == 404
    assert "ghostpost console" in previewer.get(link).text()
    assert not is_in(previewer)


def test_of_two_who_use_a_link_at_once_one_gets_in(world):
    link, sessions = console.new_link(world.site), []
    world.at_once(*[lambda: sessions.append(console.begin_session(world.site, link))] * 4)
    assert len(list(filter(None, sessions))) == 1


def test_a_link_lasts_ten_minutes_and_a_session_twelve_hours(world, host):
    link = console_link(world)
    world.now += timedelta(minutes=10)
    assert Visitor(world).post(link).status == 404
    world.now += timedelta(hours=11, minutes=49)
    assert is_in(host)
    world.now += timedelta(minutes=1)
    assert not is_in(host)


def test_signing_out_ends_that_session_on_the_server(world, host):
    copy, other = with_cookie(world, cookie_of(host).value), signed_in_host(world)
    assert is_in(copy)
    assert "not signed in" in host.get("/host").submit(".leave button").text()
    assert (is_in(host), is_in(copy), is_in(other)) == (False, False, True)


@sqlite_only
def test_the_hosts_session_and_a_players_are_apart(world, host):
    match = world.start()
    ada = Visitor(world)
    ada.sign_in("Ada")
    assert not is_in(ada)
    assert "Bo" not in host.get("/me").text()
    assert "Bo" in host.sign_in("Ada").text()
    assert is_in(host)
    host.get("/host").submit(".leave button")
    assert "Bo" in host.get("/me").text()
    assert ada.post(f"/host/in/{world.token(match, 'Ada')}").status == 404


@sqlite_only
def test_no_other_token_stands_for_a_session(world, host):
    csrf = host.get("/host").attribute("[name=csrf]", "value")
    unknown = world.site.tokens.issue(Purpose.HOST_SESSION, "a" * 16)
    for token in (csrf, unknown, console.new_link(world.site), "", "x"):
        assert not is_in(with_cookie(world, token))


@sqlite_only
@pytest.mark.parametrize("path", ["/host/retry", "/host/out"])
def test_a_form_counts_only_from_this_sessions_own_page(world, host, path):
    others = signed_in_host(world).get("/host").attribute("[name=csrf]", "value")
    own = host.get("/host").attribute("[name=csrf]", "value")
    for sent in ({}, {"csrf": ""}, {"csrf": "é"}, {"csrf": others}):
        assert host.post(path, item="all", **sent).status == 403
    assert Visitor(world).post(path, item="all", csrf=own).status == 403
    assert host.get(path).status == 405
    assert is_in(host)


@pytest.mark.parametrize("base_url", [None, "http://127.0.0.1:8000", "https://play.example.org"])
def test_the_cookie_is_kept_from_scripts_other_sites_and_other_pages(sqlite_store, base_url):
    cookie = cookie_of(signed_in_host(World(sqlite_store, base_url=base_url)))
    assert (cookie.http_only, cookie.same_site, cookie.path) == (True, "Strict", "/host")
    assert cookie.secure == (base_url == "https://play.example.org")


@sqlite_only
def test_a_restore_brings_back_no_session_or_link(world, host, tmp_path):
    link, file = console_link(world), tmp_path / "backup.jsonl.gz"
    backup.back_up(world.site.store, file, world.now)
    store = Store(f"sqlite:///{tmp_path}/restored.sqlite3")
    restore_site(store, file, world.now)
    restored = World(store)
    assert not is_in(with_cookie(restored, cookie_of(host).value))
    assert Visitor(restored).post(link).status == 404
