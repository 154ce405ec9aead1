import random
from urllib.parse import urlsplit

import pytest
from sqlmodel import select

from service.inbox import queue as inbox
from service.matches.create import Creator
from service.runtime.tokens import Purpose
from service.store import MatchRow
from tests.support.pages import Visitor, link_in


@pytest.fixture
def shared(world):
    """The link to a match of Ada's with two open seats."""
    lobby = Visitor(world).get("/").submit("#start", name="Ada", kind1="open", kind2="open")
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
    first, second = (Visitor(world).get(shared).submit("main form", name="Bo") for _ in range(2))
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
    assert bo.get(shared).path == seat.path


def test_spectators_are_not_given_the_link_to_an_open_seat(world, visitor, shared):
    assert shared not in visitor.get(f"/m/{world.rows(select(MatchRow.id))[0]}").html


def test_the_link_leads_a_browser_back_to_the_seat_that_it_took(world, shared):
    bo = Visitor(world)
    other_tab = bo.get(shared)
    seat = bo.get(shared).submit("main form", name="Bo")
    assert other_tab.submit("main form", name="Bo").path == seat.path
    assert names(world) == ["Ada", "Bo", ""]
    Visitor(world).get(shared).submit("main form", name="Cy")
    assert bo.get(shared).path == seat.path


def test_the_rules_lead_back_to_the_open_seat(world, shared):
    rules = Visitor(world).get(shared).follow(".pitch a")
    assert "How to play" in rules.text("h1")
    assert rules.follow("#way-back").path == shared


def test_a_seat_opens_again_when_its_taker_leaves(any_world):
    world, ada = any_world, Visitor(any_world)
    lobby = ada.get("/").submit("#start", name="Ada", kind1="open", kind2="open")
    shared = urlsplit(lobby.attribute("#share-link", "value")).path
    bo = Visitor(world).get(shared).submit("main form", name="Bo").command("decline")
    bo = bo.command("join").command("decline")
    for name in ("Cy", "Di"):
        page = Visitor(world).get(shared).submit("main form", name=name)
    assert page.all("#table")
    assert sorted(each.text() for each in page.all(".players bdi")) == ["Ada", "Cy", "Di"]
    assert "began without you" in bo.visitor.get(bo.path).text()
    assert bo.command("join").status == 409


@pytest.fixture
def mixed(world, visitor):
    """A match of Ada's in which Bo is invited and one seat is open, and its link."""
    visitor.get("/").submit(
        "#start", name="Ada", address="ada@example.org", address1="bo@example.org", kind2="open"
    )
    lobby = visitor.get(link_in(world.last("Ada"), "s")).command("join")
    link = urlsplit(lobby.attribute("#share-link", "value")).path
    return world.last("Ada")["X-Ghostpost-Match"], link


def standings(world, match):
    return sorted((seat.name, seat.standing) for seat in world.view(match).seats)


def test_an_invited_friend_who_uses_the_link_is_mailed_their_own_seat(world, mixed):
    match, link = mixed
    page = Visitor(world).get(link).submit("main form", name="B", address="Bo <BO@example.org>")
    assert "has a seat here already" in page.text()
    assert "/s/" not in page.html
    assert standings(world, match) == [("", "open"), ("Ada", "joined"), ("Bo", "invited")]
    assert "your-seat" in world.last("Bo").notices
    world.reply(world.last("Bo"), "join")
    assert world.seat(match, "Bo").standing == "joined"


def test_the_link_knows_a_browser_that_has_shown_a_seat(world, visitor, mixed):
    match, link = mixed
    bo = Visitor(world)
    invitation = bo.seat(match, "Bo")
    assert link not in str(invitation.response.headers)
    assert bo.get(link).path == bo.post(link, name="Bobby").path == invitation.path
    assert visitor.get(link).path == f"/s/{world.token(match, 'Ada')}"
    assert standings(world, match) == [("", "open"), ("Ada", "joined"), ("Bo", "invited")]


def test_the_link_forgets_a_player_who_has_signed_out(world, mixed):
    match, link = mixed
    bo = Visitor(world)
    me = bo.sign_in("Bo")
    assert bo.get(link).path == f"/s/{world.token(match, 'Bo')}"
    me.submit('[action="/me/out"]')
    assert bo.get(link).path == link


def test_an_invited_friend_who_gives_only_their_name_takes_no_second_seat(world, mixed):
    match, link = mixed
    page = Visitor(world).get(link).submit("main form", name="bo")
    assert "Bo is invited" in page.text()
    assert standings(world, match) == [("", "open"), ("Ada", "joined"), ("Bo", "invited")]
    assert page.submit("main form", address="other.bo@example.org").all("#lobby")


def test_a_rematch_says_whom_it_could_not_mail_and_is_offered_only_to_its_guests(world, visitor):
    ada = visitor.get("/").submit("#start", name="Ada", kind1="open")
    link = urlsplit(ada.attribute("#share-link", "value")).path
    bo = Visitor(world).get(link).submit("main form", name="Bo")
    bo.command("end")
    lobby = visitor.get(ada.path).command("end").command("rematch")
    assert "We cannot mail Bo" in lobby.text("#lobby")
    assert "on offer" in visitor.get(bo.path).text("#result")
    lobby.command("withdraw")
    assert "on offer" not in visitor.get(bo.path).text("#result")


@pytest.mark.slow
def test_an_invited_friend_who_gives_their_address_later_keeps_one_seat(world, mixed):
    match, link = mixed
    seat = Visitor(world).get(link).submit("main form", name="Bobby")
    seat.command("address", text="bo@example.org")
    world.reply(world.last("Bo"), "yes")
    assert standings(world, match) == [("", "open"), ("Ada", "joined"), ("Bobby", "joined")]
    assert world.reply(world.last("Bo", "invitation"), "join")[0].rule == "off-the-table"
    Visitor(world).get(link).submit("main form", name="Cy")
    assert world.match(match).status == "playing"
    assert world.seat(match, "Bobby").player.address == "bo@example.org"


def test_one_who_holds_two_seats_is_told_that_the_second_did_not_move(world, mixed):
    _, link = mixed
    world.reply(world.last("Bo"), "join")
    seat = Visitor(world).get(link).submit("main form", name="Bobby")
    seat.command("address", text="bo@example.org")
    assert "seat-not-moved" in world.reply(world.last("Bo"), "yes")[-1].notices


def test_the_starter_asks_again_and_withdraws_on_the_page(world, visitor):
    match = world.start(creator=Creator.STARTER)
    world.command(match, "Bo", "decline")
    page = visitor.seat(match, "Ada")
    assert "Too few" in page.text("#begins")
    page = page.submit('#guest-1 [value="invite"]')
    assert len(world.inbox("Bo", "invitation")) == 2
    page = page.submit('#guest-1 [value="withdraw"]')
    assert page.text(".players bdi") == "Ada"
    bo = visitor.seat(match, "Bo")
    assert bo.all("#withdrawn")
    assert not bo.all("#invitation")


def test_calling_a_match_off_is_behind_a_question(world, visitor):
    page = visitor.seat(world.start(creator=Creator.STARTER), "Ada")
    assert page.all('[value="decline"]') == page.all('details:not([open]) [value="decline"]') != []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_however_guests_come_and_go_each_has_one_seat_and_the_match_can_start(
    world, visitor, mixed, seed
):
    match, link = mixed
    chance, guests = random.Random(seed), ["Bo", "Cy", "Di"]
    for _ in range(25):
        guest = chance.choice(guests)
        seat = chance.choice([each for each in world.seats(match)[1:] if each.player])
        token = world.site.tokens.issue(Purpose.SEAT, seat.nonce)
        match chance.choice(["join", "decline", "decline", "invite", "withdraw", "sit"]):
            case "sit":
                page = Visitor(world).post(link, name=guest)
            case "invite" | "withdraw" as verb:
                page = visitor.post(
                    f"/s/{world.token(match, 'Ada')}", verb=verb, text=f"{guest}@example.org"
                )
            case verb:
                page = visitor.post(f"/s/{token}", verb=verb)
        assert page.status < 500
        table = [each for each in world.seats(match) if each.number is not None]
        for values in (
            [each.number for each in table],
            [each.player_id for each in table if each.player],
            [each.name for each in table if each.name],
        ):
            assert len(set(values)) == len(values)
    joined = [each.name for each in table if each.standing == "joined"]
    world.command(match, "Ada", "start")
    assert len(joined) == 1 or world.view(match).scene.names == joined
