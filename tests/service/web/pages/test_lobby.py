from urllib.parse import urlsplit

import pytest
from sqlmodel import select

from service.inbox import queue as inbox
from service.matches.create import Creator
from service.store import MatchRow
from tests.support.pages import Visitor, link_in


@pytest.fixture
def shared(visitor):
    """The link to a match of Ada's with two open seats."""
    lobby = visitor.get("/").submit("#start", name="Ada", kind1="open", kind2="open")
    return urlsplit(lobby.attribute("#share-link", "value")).path


def names(world):
    return [seat.name for seat in world.seats(world.rows(select(MatchRow.id))[0])]


def test_the_starter_invites_and_goes_on_with_those_who_have_joined(world, visitor):
    match = world.start(creator=Creator.STARTER)
    visitor.seat(match, "Bo").command("decline")
    ada = visitor.seat(match, "Ada")
    assert not ada.all('[value="start"]')

    refused = ada.command("invite", text="cy@")
    assert (refused.status, refused.attribute("#invitee", "value")) == (422, "cy@")
    refused.command("invite", text="cy@example.org")
    visitor.seat(match, "Cy").command("join")
    assert visitor.seat(match, "Ada").command("start").all("#table")
    assert "began without you" in visitor.seat(match, "Bo").text()


def test_a_match_that_is_called_off_says_so(world, visitor):
    match = world.start(creator=Creator.STARTER)
    visitor.seat(match, "Ada").command("decline")
    assert "called off" in visitor.seat(match, "Bo").text("#lobby")
    assert visitor.get(f"/m/{match}/replay").path == f"/m/{match}"


def test_open_seats_are_taken_until_none_is_left(world, visitor, shared):
    late = visitor.get(shared)
    first, second = (visitor.get(shared).submit("main form", name="Bo") for _ in range(2))
    assert first.path != second.path
    assert second.all("#table")
    assert names(world) == ["Ada", "Bo", "Bo 2"]

    page = late.submit("main form", name="Di")
    assert page.status == 409
    assert "No seat is open" in page.text()


def test_a_double_click_takes_one_seat(world, visitor, shared):
    form = visitor.get(shared)
    first, second = (form.submit("main form", name="Bo", address="bo@example.org") for _ in "12")
    assert first.path == second.path
    assert names(world) == ["Ada", "Bo", ""]
    assert len(world.inbox("Bo")) == 1


def test_an_address_counts_once_it_is_confirmed(world, visitor, shared):
    seat = visitor.get(shared).submit("main form", name="Bo", address="bo@example.org")
    assert seat.all("#no-address")
    visitor.get(link_in(world.last("Bo"), "c")).submit("main button")
    assert not visitor.get(seat.path).all("#no-address")


def test_an_address_outlasts_a_slow_ruling(world, visitor, shared, monkeypatch):
    with monkeypatch.context() as slow:
        slow.setattr(inbox, "WAIT_SECONDS", 0)
        slow.setattr(world, "await_ruled", lambda *_: None)
        waiting = visitor.get(shared).submit("main form", name="Bo", address="bo@example.org")
    assert waiting.status == 202
    assert waiting.submit("main form").path.startswith("/s/")
    assert names(world) == ["Ada", "Bo", ""]
    assert link_in(world.last("Bo"), "c")


@pytest.mark.parametrize("typed", [{"name": " "}, {"name": "Bo", "address": "bo@"}])
def test_a_bad_name_or_address_takes_no_seat(world, visitor, shared, typed):
    page = visitor.get(shared).submit("main form", **typed)
    assert (page.status, page.attribute("[name=name]", "value")) == (422, typed["name"])
    assert names(world) == ["Ada", "", ""]


def test_one_who_is_signed_in_sits_as_themselves(world, shared):
    world.start(names=("Bo", "Cy"))
    bo = Visitor(world)
    bo.sign_in("Bo")
    seat = bo.get(shared).submit("main form")
    assert seat.path in bo.get("/me").html
    assert bo.get(shared).submit("main form").status == 422


def test_spectators_are_not_given_the_link_to_an_open_seat(world, visitor, shared):
    assert shared not in visitor.get(f"/m/{world.rows(select(MatchRow.id))[0]}").html
