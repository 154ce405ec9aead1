import pytest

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
    player = world.seat(match, "Ada").player
    assert (player.name, bool(player.digest_at)) == ("Ada L", True)
    assert page.submit("#drawers form", sleep="always").status == 422
    page.submit('[action="/me/out"]')
    assert not is_signed_in(visitor)


def test_the_most_pressing_match_comes_first_and_each_leads_to_the_next(any_world):
    world, visitor = any_world, Visitor(any_world)
    slow = start_on_adas_turn(world, "Bo", turn_limit="7d")
    fast = start_on_adas_turn(world, "Cy", turn_limit="1d")
    world.move(start_on_adas_turn(world, "Di"))
    page = visitor.sign_in("Ada")
    assert page.text(".matches b") == "GHOUL! with Cy GHOUL! with Bo GHOUL! with Di"
    assert "1 day left" in page.text(".matches .mine")
    assert visitor.get("/me/pulse").html == page.attribute("#live", "data-pulse")

    moved = page.follow(".matches a").submit("#move", move=world.legal_move(fast, "Ada"))
    assert moved.follow("#next-match").path == f"/s/{world.token(slow, 'Ada')}"
    assert visitor.get("/me/pulse").html != page.attribute("#live", "data-pulse")


def test_results_are_counted_against_each_friend(any_world):
    for friend, loser in (("Bo", "Bo"), ("Bo", "Bo"), ("Bo", "Ada"), ("Cy", "Ada")):
        any_world.command(any_world.start(names=("Ada", friend)), loser, "resign")
    any_world.start(names=("Ada", "Di"))
    page = Visitor(any_world).sign_in("Ada")
    assert page.text(".results [scope=row], .results td") == "Bo 2 1 0 Cy 0 1 0"
