import re
from datetime import timedelta
from operator import attrgetter
from urllib.parse import parse_qs, urlsplit

import pytest

from service.matches.create import Creator
from tests.support.pages import Visitor, link_in


def is_signed_in(visitor):
    return bool(visitor.get("/me").all('[action="/me/out"]'))


def start_on_adas_turn(world, other, **plan):
    match = world.start(names=("Ada", other), **plan)
    if world.awaited(match) != ["Ada"]:
        world.move(match)
    return match


@pytest.fixture
def match(world):
    return start_on_adas_turn(world, "Bo")


@pytest.fixture
def link(world, visitor, match):
    visitor.get("/me").submit("main form", address="Ada@example.org")
    return link_in(world.last("Ada"), "in")


def test_the_answer_does_not_tell_who_plays_here(world, visitor, match):
    world.command(match, "Bo", "stop")
    sent = len(world.mails)
    addresses = ("ada@example.org", "bo@example.org", "nobody@example.org")
    assert len({visitor.post("/me/link", address=each).html for each in addresses}) == 1
    assert [mail.to for mail in world.mails[sent:]] == ["ada@example.org"]


def test_nobody_can_have_a_stranger_mailed_again_and_again(world, visitor):
    world.start()
    sent = len(world.mails)
    for _ in range(6):
        visitor.post("/me/link", address="ada@example.org")
    assert len(world.mails) - sent == 3


def test_a_bad_address_is_kept(visitor):
    page = visitor.post("/me/link", address="ada@")
    assert (page.status, page.attribute("[name=address]", "value")) == (422, "ada@")


def test_a_link_signs_in_by_its_button_and_only_once(world, visitor, link):
    page = visitor.get(link)
    assert not is_signed_in(visitor)
    for _ in range(2):
        assert page.submit("main button").path == "/me"
    assert is_signed_in(visitor)
    assert Visitor(world).post(link).status == 404


def test_a_link_lasts_a_day(world, visitor, link):
    world.wait(hours=25)
    assert visitor.post(link).status == 404


def test_another_site_cannot_sign_its_visitors_in(visitor, link):
    assert visitor.client.post(link, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert not is_signed_in(visitor)


def test_new_links_end_every_session(world, visitor, link):
    page = visitor.post(link)
    world.wait(minutes=1)
    page.command("links")
    Visitor(world).post(link_in(world.last("Ada"), "c"))
    assert not is_signed_in(visitor)
    assert visitor.get("/me/pulse").status == 404


@pytest.mark.parametrize("csrf", ["", "wrong", "é"])
def test_the_cookie_alone_changes_nothing(world, visitor, match, link, csrf):
    visitor.post(link)
    assert visitor.post("/me", verb="stop", csrf=csrf).status == 403
    assert visitor.post("/me/out", csrf=csrf).status == 403
    assert is_signed_in(visitor)
    assert not world.seat(match, "Ada").player.stopped


def test_settings_and_signing_out(world, visitor, match, link):
    page = visitor.post(link).submit("#drawers form", name="Ada L", digest="on")
    player = world.seat(match, "Ada L").player
    assert (player.name, bool(player.digest_at)) == ("Ada L", True)
    assert page.submit("#drawers form", sleep="always").status == 422
    page.submit('[action="/me/out"]')
    assert not is_signed_in(visitor)


@pytest.mark.slow
def test_the_most_pressing_match_comes_first_and_each_leads_to_the_next(any_world):
    world, visitor = any_world, Visitor(any_world)
    slow = start_on_adas_turn(world, "Bo", turn_limit="7d")
    fast = start_on_adas_turn(world, "Cy", turn_limit="1d")
    world.move(start_on_adas_turn(world, "Di"))
    page = visitor.sign_in("Ada")
    assert re.findall(r"GHOUL! with (\w+)", page.text(".matches b")) == ["Cy", "Bo", "Di"]
    assert "1 day left" in page.text(".matches .mine")
    assert visitor.get("/me/pulse").html == page.attribute("#live", "data-pulse")

    moved = page.follow(".matches a").submit("#move", move=world.legal_move(fast, "Ada"))
    assert moved.follow("#next-match").path == f"/s/{world.token(slow, 'Ada')}"
    assert visitor.get("/me/pulse").html != page.attribute("#live", "data-pulse")


@pytest.mark.slow
def test_results_are_counted_against_each_friend(any_world):
    for friend, loser in (("Bo", "Bo"), ("Bo", "Bo"), ("Bo", "Ada"), ("Cy", "Ada")):
        any_world.command(any_world.start(names=("Ada", friend)), loser, "resign")
    any_world.start(names=("Ada", "Di"))
    page = Visitor(any_world).sign_in("Ada")
    assert page.text(".results [scope=row], .results td") == "Bo 2 1 0 Cy 0 1 0"


def test_signing_out_ends_that_session_for_every_copy_of_its_cookie(any_world):
    any_world.start()
    visitor, copy, elsewhere = (Visitor(any_world) for _ in range(3))
    page = visitor.sign_in("Ada")
    elsewhere.sign_in("Ada")
    copy.client.set_cookie("session", visitor.client.get_cookie("session").value)
    old_page = copy.get("/me")
    page.submit('[action="/me/out"]')
    assert not is_signed_in(copy)
    refused = old_page.submit("#drawers form", name="Mallory")
    assert (refused.status, any_world.player("Ada").name) == (403, "Ada")
    assert "nothing was changed" in refused.text()
    assert is_signed_in(elsewhere)


def test_a_session_ends_before_its_signing_out_is_forgotten(world, visitor, link):
    visitor.post(link)
    world.skip_to(world.now + timedelta(days=180))
    assert not is_signed_in(visitor)


def test_someone_who_unsubscribed_is_shown_a_way_back_that_works(world, visitor, match):
    world.command(match, "Ada", "stop")
    page = visitor.post("/me/link", address="ada@example.org")
    mailto = urlsplit(page.attribute('#no-link [href^="mailto:"]', "href"))
    body = parse_qs(mailto.query)["body"][0]
    (question,) = world.deliver(world.write("Ada", body, To=mailto.path))
    world.reply(question, "yes")
    visitor.sign_in("Ada")
    assert is_signed_in(visitor)


@pytest.mark.parametrize("verb", ["signin", "links", "address"])
def test_no_mail_is_promised_to_someone_who_gets_none(world, visitor, match, verb):
    page = visitor.seat(match, "Ada").command("stop").command(verb, text="new@example.org")
    assert page.status == 422
    assert "sending you none" in page.text("#answer")


@pytest.mark.slow
def test_an_old_settings_page_changes_only_what_was_changed_on_it(world, visitor, match, link):
    for old_page in (visitor.post(link), visitor.seat(match, "Ada")):
        world.reply(world.last("Ada"), "set name Ada L\nset zone Tokyo\nset receipts off")
        old_page.submit('[name="sleep"]', sleep="always").submit('[name="sleep"]', sleep="23-7")
        player = world.player("Ada")
        assert (player.name, player.zone, player.receipts) == ("Ada L", "Asia/Tokyo", False)
        assert player.sleep
        assert world.seat(match, "Ada L")


def test_a_saved_name_reaches_matches_rematches_and_invitations(any_world):
    world = any_world
    running, over = world.start(), world.start(names=("Ada", "Cy"))
    lobby = world.start(names=("Ada", "Di"), creator=Creator.STARTER)
    world.command(over, "Cy", "resign")
    Visitor(world).sign_in("Ada").submit("#drawers form", name="Countess")

    assert world.view(running).log[-1].event.data["to"] == "Countess"
    world.command(lobby, "Countess", "invite", "ed@example.org")
    assert world.last("Ed").says("Countess invites you")
    world.command(over, "Ada", "rematch")
    assert world.last("Cy").says("Countess invites you")
    assert world.seat(world.start(names=("Bo", "Ada"), creator=Creator.STARTER), "Countess")


def test_a_stranger_learns_a_saved_name_only_when_its_owner_joins(world, visitor, match, link):
    visitor.post(link).submit("#drawers form", name="Countess")
    lobby = world.start(names=("Zed", "Ada"), creator=Creator.STARTER)
    world.command(lobby, "Ada", "join")
    assert world.seat(lobby, "Countess")


@pytest.mark.slow
def test_a_move_to_an_address_that_was_once_invited_loses_nothing(world, visitor, match, link):
    world.start(names=("Cy", "New"), creator=Creator.STARTER)
    other_device = Visitor(world)
    page = visitor.post(link).submit("#drawers form", name="Ada L", zone="Tokyo", sleep="23-7")
    other_device.sign_in("Ada")
    page = page.command("away", text="5 days")
    before = world.player("Ada")
    world.wait(minutes=1)
    page.command("address", text="new@example.org")
    visitor.post(link_in(world.last("Ada"), "c"))
    visitor.post(link_in(world.last("New"), "c"))

    kept = attrgetter("name", "zone", "sleep", "away_until")
    assert kept(world.player("New")) == kept(before)
    assert "signed in as new@example.org" in visitor.get("/me").text()
    assert "address changed" in other_device.get("/me").text("#signed-out")


@pytest.mark.slow
def test_one_seat_that_moves_leaves_a_players_settings_alone(world, visitor, match):
    world.reply(world.last("Ada"), "set name Countess\nset language ja")
    seat = visitor.get("/").submit(".game form").command("address", text="ada@example.org")
    world.reply(world.last("Ada"), "yes")
    assert (world.player("Ada").name, world.player("Ada").language) == ("Countess", "ja")
    assert visitor.get(seat.path).text(".player.me bdi") == "Countess"


def test_a_match_that_i_resigned_is_not_under_way_for_me(any_world):
    match = any_world.start(names=("Ada", "Bo", "Cy"))
    any_world.command(match, "Ada", "resign")
    assert any_world.deliver(any_world.write("Ada", "status"))[0].shown.matches == []
    page = Visitor(any_world).sign_in("Ada")
    assert "Under way" not in page.text()
    assert "You resigned" in page.text(".matches")
