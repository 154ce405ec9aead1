import re
from datetime import timedelta

import pytest

from service.mail.outgoing.smtp_errors import TryLater
from service.matches.create import Creator
from service.matches.lookup import seat_with_token
from tests.support.bounces import BLOCKED, NO_MAILBOX, bounce_of
from tests.support.host import contents, dump
from tests.support.world import sqlite_only, who_got_what

OLD, NEW = "ada@example.org", "new@example.org"


@pytest.fixture
def move(world, host):
    def move(old=OLD, new=NEW):
        world.wait(minutes=1)
        assert "moved to" in host("player", "move", old, new, "--yes")
        return world.run()

    return move


def opens_a_seat(world, token):
    with world.site.store.read() as session:
        return seat_with_token(world.site, session, token) is not None


@pytest.mark.slow
def test_a_player_whose_mailbox_is_dead_plays_on_from_the_new_one(world, host, move):
    match, waiting = world.ghoul(), world.ghoul("Cy", "Ada")
    world.reply(world.last("Ada", "turn"), "set time zone Tokyo")
    old_turn, old_links = (
        world.last("Ada", "turn"),
        [world.token(m, "Ada") for m in (match, waiting)],
    )
    world.deliver(bounce_of(old_turn, *NO_MAILBOX))
    assert f"ghostpost player move {OLD} NEW" in host("mail", OLD)
    world.wait(days=2)
    assert who_got_what(move(" Ada@Example.org")) == ["new notice", "new turn"]
    assert world.deadline(match, "Ada") == world.now + timedelta(days=3)
    assert (world.player("new").name, world.player("new").zone) == ("Ada", "Asia/Tokyo")
    assert not any(opens_a_seat(world, each) for each in old_links)
    world.reply(old_turn, world.legal_move(match, "Ada"))
    assert not world.moves(match)
    world.reply(world.last("new", "turn"), world.legal_move(match, "Ada"))
    assert len(world.moves(match)) == 1
    assert "new turn" in who_got_what(world.move(waiting))
    assert "has moved to another address" in host("mail", OLD)


@pytest.mark.slow
@sqlite_only
def test_a_seat_that_the_stand_in_had_taken_is_theirs_again(world, move):
    match = world.ghoul()
    for _ in range(3):
        world.skip_to(world.deadline(match, "Ada"))
        world.sweep()
        world.move(match, "Bo")
    assert world.view(match, "Ada").me.absent
    move()
    assert "new turn" in who_got_what(world.move(match, "Bo"))


@sqlite_only
@pytest.mark.parametrize("creator", [Creator.HOST, Creator.STARTER])
def test_an_open_invitation_is_sent_to_the_new_address(world, move, creator):
    match = world.start(names=("Bo", "Ada"), creator=creator)
    if creator == Creator.HOST:
        world.reply(world.last("Bo"), "join")
    move()
    world.reply(world.last("new", "invitation"), "join")
    assert world.match(match).has_begun


def test_queued_mail_does_not_take_the_new_link_to_the_old_mailbox(world, move):
    match = world.ghoul("Bo", "Ada")
    world.command(match, "Bo", "say", "Are you there?")
    world.relay_fault = lambda to: to == OLD and TryLater("452 Mailbox full")
    world.move(match)
    move()
    world.relay_fault, before = lambda _: None, len(world.inbox("Ada"))
    world.start(names=("Ada", "Cy"), creator=Creator.ANYONE)  # which tries the old address afresh
    world.wait(hours=1)
    assert [mail.kind for mail in world.inbox("Ada")[before:]] == ["invitation"]
    assert world.last("new", "turn").says("Are you there?")


@sqlite_only
def test_the_new_address_may_have_matches_and_settings_of_its_own(world, move):
    match, own = world.ghoul(), world.ghoul("new", "Cy")
    link = world.token(own, "new")
    move()
    assert world.seat(match, "Ada").player_id == world.seat(own, "new").player_id
    assert (world.player("new").name, opens_a_seat(world, link)) == ("new", True)


def test_the_old_address_is_exported_and_erased_with_the_new(world, host, move):
    world.ghoul()
    move()
    assert OLD in host("player", "export", NEW)
    host("player", "erase", NEW, "--yes")
    assert OLD not in dump(world.site.store)
    assert "takes mail" not in host("mail", OLD)


@sqlite_only
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (NEW, OLD, "Give the old address first"),
        (OLD, "ADA@example.org", "already their address"),
        (OLD, "new at example.org", "is not a mail address"),
        (OLD, "bo@example.org", "both play in match"),
        (OLD, "cy@example.org", "has said stop"),
        (OLD, NEW, "Aborted"),
    ],
)
def test_a_move_that_cannot_be_made_says_why_and_changes_nothing(world, host, old, new, said):
    world.ghoul()
    world.ghoul("Cy", "Di")
    world.reply(world.last("Cy"), "stop")
    before = contents(world.site.store)
    assert said in host("player", "move", old, new, input="n\n", code=1)
    assert contents(world.site.store) == before


@sqlite_only
def test_mail_that_failed_shows_in_the_delivery_log_and_in_doctor(world, host):
    world.ghoul()
    world.deliver(bounce_of(world.last("Ada"), *BLOCKED))
    assert "failed: Bounced after the relay took it: " in host("mail", OLD)
    assert re.search(r"inbox:\d+ +bounce ", host("mail", OLD))
    assert f"ghostpost mail {OLD}" in host("doctor")
