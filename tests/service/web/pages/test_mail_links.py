import pytest
from sqlmodel import select

from service.runtime.tokens import Purpose
from service.store import OutboxRow
from tests.support.pages import link_in


@pytest.fixture
def match(world):
    return world.start()


def test_new_links_are_confirmed_by_a_button_and_kill_the_old(world, visitor, match):
    old = visitor.seat(match, "Ada").command("links")
    world.wait(minutes=1)
    question = visitor.get(link_in(world.last("Ada"), "c"))
    assert "Do you want fresh links?" in question.text()
    assert visitor.get(old.path).status == 200

    for _ in range(2):
        answer = question.submit("main button")
        assert "You have fresh links" in answer.text()
    assert world.token(match, "Ada") not in answer.html
    dead = visitor.get(old.path)
    assert dead.status == 404
    dead.submit("main form", address="ada@example.org")
    assert link_in(world.last("Ada"), "in")


def test_a_name_that_was_asked_for_by_mail_is_confirmed_by_the_button(world, visitor, match):
    [question] = world.deliver(world.write("Ada", "set name Countess"))
    assert "Countess" in visitor.get(link_in(question, "c")).submit("main button").text()
    assert world.player("Ada").name == "Countess"


def test_a_question_dies_with_the_players_other_links(world, visitor, match):
    visitor.seat(match, "Ada").command("address", text="ada@example.com")
    earlier = link_in(world.last("Ada"), "c")
    world.wait(minutes=1)
    visitor.seat(match, "Ada").command("links")
    visitor.post(link_in(world.last("Ada"), "c"))
    assert visitor.post(earlier).status == 404
    assert world.inbox("ada@example.com") == []


def test_a_question_lasts_a_week(world, visitor):
    match = world.start(turn_limit="none")
    visitor.seat(match, "Ada").command("links")
    link = link_in(world.last("Ada"), "c")
    world.wait(days=8)
    assert visitor.post(link).status == 404


def test_one_click_unsubscribes_and_a_scanner_does_not(world, visitor, match):
    mail = world.rows(select(OutboxRow).where(OutboxRow.address == "ada@example.org"))[0]
    link = f"/u/{world.site.tokens.issue(Purpose.UNSUBSCRIBE, mail.nonce)}"
    assert visitor.get(link).all("main button")
    assert not world.seat(match, "Ada").player.stopped

    for _ in range(2):
        response = visitor.client.post(link, data={"List-Unsubscribe": "One-Click"})
        assert response.status_code == 200
        assert world.seat(match, "Ada").player.stopped
        world.command(match, "Ada", "back")
