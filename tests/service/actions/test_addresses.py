from collections import deque

import pytest

from service.mail.outgoing.smtp_errors import Undeliverable
from service.matches.create import Creator
from service.runtime.site import Job
from service.web.app import WebConfig, create_app
from tests.support.world import who_got_what

OPENING = "play RS+ M50 RM N50 RC+ O50"
PLAYED = ["ada receipt", "bo turn"]


@pytest.fixture
def match(world):
    return world.ghoul()


@pytest.fixture
def turn(world, match):
    return world.last("Ada", "turn")


def move_house(world):
    (question,) = world.reply(world.last("Ada"), "set address new@example.org")
    assert question.to == "ada@example.org"
    world.reply(question, "yes")
    return world.reply(world.last("new"), "yes")


def test_stop_is_honoured_at_once_and_holds_until_back(world, match, turn):
    assert not world.reply(turn, "STOP")
    world.start(names=("Cy", "Ada"), creator=Creator.STARTER)
    assert who_got_what(world.reply(turn, OPENING)) == ["bo turn"]
    world.move(match)
    world.wait(days=2)
    assert world.inbox("Ada") == [turn]
    assert who_got_what(world.reply(turn, "back")) == ["ada turn"]


def test_back_with_no_token_is_the_one_thing_that_a_stopped_address_is_asked(world, match, turn):
    world.reply(turn, "stop")
    assert not world.deliver(world.write("Ada", "status"))
    (question,) = world.deliver(world.write("Ada", "back"))
    assert world.player("Ada").stopped
    assert who_got_what(world.reply(question, "yes")) == ["ada notice", "ada turn"]


def test_a_move_from_another_address_is_not_played_and_the_player_is_asked(world, match, turn):
    (question,) = world.reply(turn, OPENING, sender="work@example.org")
    assert question.to == "ada@example.org"
    assert question.ruling.find("confirm")["text"] == "work@example.org"
    world.reply(turn, "yes", sender="work@example.org")
    world.reply(question, "yes", sender="other@example.org")
    assert not world.moves(match)
    assert not world.inbox("work")


@pytest.mark.parametrize("sender", ["ada@example.org", "a.da+x@example.org"])
def test_a_yes_from_either_spelling_settles_it_and_plays_the_move_that_waited(
    world, match, turn, sender
):
    (question,) = world.reply(turn, OPENING, sender="a.da+x@example.org")
    assert who_got_what(world.reply(question, "Yes", sender=sender)) == ["ada notice", *PLAYED]
    assert world.reply(question, "yes please", sender=sender)[0].rule == "already-confirmed"
    assert len(world.moves(match)) == 1
    assert world.reply(turn, "status", sender="a.da+x@example.org")[0].notices == ["status"]


def test_a_friends_chat_is_ignored_but_whoever_gets_our_mail_can_stop_it(world, turn):
    assert not world.reply(turn, "Nice board!", sender="cy@example.org")
    assert not world.reply(turn, "stop", sender="forwarded@example.org")
    assert world.player("Ada").stopped


@pytest.mark.slow
def test_a_new_address_is_confirmed_from_both_mailboxes(world, match, turn):
    world.reply(turn, "set language ja")
    assert who_got_what(move_house(world)) == ["new notice", "new turn"]
    assert world.player("new").language == "ja"
    assert who_got_what(world.reply(world.last("new", "turn"), OPENING)) == [
        "bo turn",
        "new receipt",
    ]


def test_the_old_mailbox_has_no_say_after_a_move(world, match, turn):
    move_house(world)
    for text in (OPENING, "stop"):
        (refusal,) = world.reply(turn, text)
        assert (refusal.to, refusal.rule) == ("new@example.org", "revoked")
    assert not world.moves(match)
    assert world.player("new").takes_mail


def test_a_player_whose_address_bounced_gives_a_new_one_from_their_page(world):
    dead = Undeliverable("550", bad_address=True)
    world.relay_fault = lambda recipient: dead if recipient.startswith("ada") else None
    match, other = world.ghoul(), world.ghoul("Ada", "Cy")
    world.command(match, "Ada", "set", "address new@example.org")
    assert "new turn" in who_got_what(world.reply(world.last("new"), "yes"))
    assert not world.view(match, "Ada").me.bounced
    assert world.view(other, "Ada").me.bounced  # one seat's link speaks for that seat alone


def test_fresh_links_revoke_the_old_in_every_match(world, match, turn):
    other = world.ghoul("Ada", "Cy")
    old = {world.token(each, "Ada") for each in (match, other)}
    world.wait(minutes=1)
    (question,) = world.deliver(world.write("Ada", "new links"))
    assert world.token(match, "Ada") in old
    world.reply(question, "yes")
    assert not old & {world.token(each, "Ada") for each in (match, other)}

    assert world.reply(turn, OPENING)[0].rule == "revoked"
    world.reply(turn, "stop", sender="thief@example.org")
    assert who_got_what(world.move(match)) == PLAYED
    world.reply(turn, "stop")
    assert world.player("Ada").stopped


def test_fresh_links_leave_each_match_to_its_own_transaction(world, match, turn):
    other = world.ghoul("Ada", "Cy")
    old, client = world.token(other, "Ada"), create_app(world.site, WebConfig()).test_client()
    (question,) = world.reply(turn, "new links")
    world.receive(world.draft(question, "yes"))
    job, ids = world.wakes.popleft()
    world.jobs[job](*ids)
    world.wakes = deque(wake for wake in world.wakes if wake[0] == Job.DELIVER)

    # No worker has come to the other match yet.
    assert world.token(other, "Ada") == old
    assert client.get(f"/s/{old}").status_code == 404
    assert not world.run()

    fresh = next(mail for mail in world.wait(seconds=5) if mail.says("You have fresh links"))
    assert world.token(other, "Ada") != old
    assert world.token(other, "Ada") in fresh.text


@pytest.mark.parametrize("answer", ["no", "Hm, who else would it be?", OPENING, f"yes\n{OPENING}"])
def test_any_answer_from_the_address_in_question_is_taken_as_the_players(
    world, match, turn, answer
):
    (question,) = world.reply(turn, OPENING, sender="a.da@example.org")
    mails = world.reply(question, answer, sender="a.da@example.org")
    assert mails
    assert not any("confirm" in mail.notices for mail in mails)
    assert len(world.moves(match)) == (OPENING in answer)


def test_a_fresh_mail_from_an_alias_counts_for_the_player_but_starts_no_match(world, turn):
    (question,) = world.reply(turn, "status", sender="a.da@example.org")
    world.reply(question, "yes")
    for text in ("status", "stop"):
        assert who_got_what(world.deliver(world.write("a.da", text))) == ["ada notice"]
    assert who_got_what(world.deliver(world.write("a.da", "new ghoul bots=1"))) == [
        "a.da invitation"
    ]
