"""What a page asks before a match ends, and its answers once they no longer hold."""

import pytest

from service.matches.create import Creator
from tests.support.pages import link_in


def again(page):
    """The page with the same answer asked for, as a reload or its script does."""
    return page.visitor.get(page.response.request.full_path)


def test_ending_a_match_against_a_bot_is_behind_a_question(visitor):
    page = visitor.get("/").submit(".game form")
    assert page.all('[value="end"]') == page.all('#stopping:not([open]) [value="end"]')
    assert page.submit("#stopping button").all("#result")


def test_an_old_page_does_not_agree_to_a_later_position(world, visitor):
    match = world.ghoul()
    world.command(match, "Ada", "end")
    old_page = visitor.seat(match, "Bo")
    world.wait(minutes=1)
    world.move(match)
    world.command(match, "Ada", "end")
    refused = old_page.command("end")
    assert (refused.status, world.match(match).status) == (409, "playing")
    assert refused.submit("#end-proposed button").all("#result")


@pytest.mark.parametrize("name", ["Ada", "Bo"])
def test_either_side_can_call_a_proposal_off(world, visitor, name):
    match = world.ghoul()
    visitor.seat(match, "Ada").command("end")
    assert not visitor.seat(match, name).command("withdraw").all("#end-awaited, #end-proposed")


def test_the_answer_to_a_proposal_follows_the_proposal(world, visitor):
    match = world.ghoul("Ada", "Bo", "Cy")
    page = visitor.seat(match, "Cy").command("end")
    assert "hear from Ada and Bo" in page.text("#answer")
    world.command(match, "Bo", "end")
    assert "hear from Ada." in again(page).text("#answer")
    world.move(match)
    assert again(page).text("#answer") == ""


def test_answers_in_the_lobby_end_with_what_they_tell_of(world, visitor):
    match = world.start(names=("Ada", "Bo", "Cy"), creator=Creator.STARTER)
    invited = visitor.seat(match, "Ada").command("invite", text="di@example.org")
    joined = visitor.seat(match, "Bo").command("join")
    assert "guest list" in again(invited).text("#answer")
    assert "when everyone has" in again(joined).text("#answer")
    world.command(match, "Di", "decline")
    assert again(invited).text("#answer") == ""
    assert "when its starter says so" in again(joined).text("#answer")
    world.command(match, "Ada", "start")
    assert again(joined).text("#answer") == ""


@pytest.mark.parametrize(("verb", "text"), [("away", "2 days"), ("stop", "")])
def test_an_answer_about_a_pause_ends_with_it(world, visitor, verb, text):
    match = world.ghoul()
    page = visitor.seat(match, "Ada").command(verb, text=text)
    assert again(page).text("#answer")
    world.command(match, "Ada", "back")
    assert again(page).text("#answer") == ""


def test_a_page_stops_asking_for_a_confirmation_that_has_come(world, visitor):
    page = visitor.seat(world.ghoul(), "Ada").command("address", text="new@example.org")
    assert "until you confirm" in again(page).text("#answer")
    visitor.post(link_in(world.last("Ada"), "c"))
    assert again(page).text("#answer") == ""


@pytest.mark.parametrize("answer", [("Bo", "join"), ("Ada", "decline")])
def test_an_open_page_learns_that_the_rematch_is_on_offer_no_more(world, visitor, answer):
    match = world.ghoul()
    world.command(match, "Ada", "resign")
    world.command(match, "Ada", "rematch")
    page = visitor.seat(match, "Bo")
    assert "on offer" in page.text("#result")
    world.command(world.match(match).rematch_id, *answer)
    assert visitor.get(f"{page.path}/pulse").html != page.attribute("#live", "data-pulse")
    assert "on offer" not in again(page).text("#result")
