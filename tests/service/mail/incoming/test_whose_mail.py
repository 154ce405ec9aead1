"""The site's address is Ada's own, and she plays from it."""

import pytest

from service.mail.envelope import Envelope
from service.mail.incoming.intake import store
from service.mail.incoming.whose_mail import has_our_token, is_for_the_owner, is_for_us
from tests.support.raw_mail import multipart, part
from tests.support.world import World

OPENING = "play RS+ M50 RM N50 RC+ O50"
LETTER = "Dear Ada,\n\nI am moving on Friday.\nCould you\nhelp\nwith the piano?\n\nBo"
LEFT_ALONE, UNREAD, FILED = "left alone", "ruled on, and left unread", "ruled on, and filed"


@pytest.fixture
def world(sqlite_store, no_errors_logged):
    world = World(sqlite_store, address="ada@example.org", starters=("cy@example.org",))
    world.id = world.ghoul("Bo", "Ada")
    return world


def fate(world, raw):
    if not is_for_us(world.site, raw):
        return LEFT_ALONE
    row = store(world.site, raw, Envelope())
    assert is_for_the_owner(world.site, row) is None
    world.run()
    return {True: UNREAD, False: FILED}[is_for_the_owner(world.site, row)]


def failure(text, *attached):
    head = b"From: mailer-daemon@example.org\r\nTo: ada@example.org\r\n"
    return head + multipart("mixed", part(text), *attached)


@pytest.mark.parametrize(
    ("text", "expected", "moves"),
    [
        (OPENING, FILED, 1),
        ("I'll put RS+ RM RC+ on M50-O50, thanks!", FILED, 1),
        ("hmm, red mon M50 I suppose", FILED, 0),
        ("play RE M50", FILED, 0),
        ("status", FILED, 0),
        ("stop", FILED, 0),
        ("Sorry, busy week! Dinner on Friday?", UNREAD, 0),
        ("", UNREAD, 0),
    ],
)
def test_the_ruling_decides_whether_a_reply_stays_for_the_owner(world, text, expected, moves):
    assert fate(world, world.draft(world.last("Bo", "turn"), text)) == expected
    assert len(world.moves(world.id)) == moves


def test_chat_stays_for_the_owner_whoever_writes_it_and_however_often(world):
    world.move(world.id)
    receipt = world.last("Bo")
    drafts = [world.draft(receipt, "Dinner on Friday?") for _ in range(5)]
    drafts.append(world.draft(receipt, "Dinner on Friday?", sender="Di"))
    assert {fate(world, raw) for raw in drafts} == {UNREAD}


def test_the_owner_plays_from_the_same_address(world):
    world.move(world.id)
    assert fate(world, world.draft(world.last("Ada"), world.legal_move(world.id, "Ada"))) == FILED
    assert len(world.moves(world.id)) == 2


@pytest.mark.parametrize(
    ("name", "subject", "text"),
    [
        ("Cy", "new ghoul", "Hi"),
        ("Cy", "new ghoul with my friends", "Hi"),
        ("Cy", "Friday", "Hi!\n\nnew ghoul with my friends"),
        ("Cy", "new game of ghoul", "Hi"),
        ("Cy", "help", ""),
        ("Di", "Friday", "new candy"),
        ("Bo", "stop", ""),
        ("Bo", "Hello", "Stop\n\nSent from my iPhone"),
        ("Bo", "Status", "Thanks"),
        ("Bo", "Hello", "status\n\n" + "This mail is confidential.\n" * 9),
    ],
)
def test_a_fresh_mail_that_is_meant_for_the_site_is_answered(world, name, subject, text):
    before = len(world.inbox(name))
    assert fate(world, world.write(name, text, Subject=subject, Cc="ed@example.org")) != LEFT_ALONE
    assert len(world.inbox(name)) == before + 1


@pytest.mark.parametrize(
    ("name", "subject", "text"),
    [
        ("Di", "New candy shop on Main Street", "Hi"),
        ("Di", "stop", "help\n\nstop\nyes"),
        ("Cy", "Friday", "Shall we?\n\n> new ghoul"),
        ("Cy", "Status", "Any news?"),
        ("Cy", "New phone", "New number, too."),
        ("Bo", "Help", LETTER),
        ("Bo", "Re: Dinner", "Yes"),
        ("Bo", "Hello", "Say hello to Ed"),
    ],
)
def test_the_owners_own_mail_is_left_alone(world, name, subject, text):
    assert fate(world, world.write(name, text, Subject=subject)) == LEFT_ALONE


def test_a_fresh_command_from_a_players_other_spelling_is_taken(world):
    assert fate(world, world.write("b.o", "status")) == LEFT_ALONE
    world.reply(world.reply(world.last("Bo"), "status", sender="b.o")[0], "yes")
    assert fate(world, world.write("b.o", "status")) == FILED


def test_a_players_cry_for_help_is_answered_and_left_for_the_owner_too(world):
    assert fate(world, world.write("Bo", "Help!")) == UNREAD


def test_of_robots_only_those_that_speak_of_our_mail_are_taken(world):
    turn = world.last("Bo")
    unknown = "550 5.1.1 <bo@example.org>: User unknown"
    limit = "You have reached a limit for sending mail. Your message was not sent."
    assert fate(world, world.draft(turn, "Away", Auto_Submitted="auto-replied")) == FILED
    assert fate(world, failure(f"{unknown}\n\nMessage-ID: {turn['Message-ID']}")) == FILED
    assert fate(world, failure(f"{limit}\n\nMessage-ID: {turn['Message-ID']}")) == FILED
    assert fate(world, failure(limit)) == LEFT_ALONE
    assert fate(world, failure(f"{unknown}\n\nMessage-ID: <own@example.org>")) == LEFT_ALONE
    assert fate(world, world.write("Cy", "new ghoul", List_Id="<club.example.org>")) == LEFT_ALONE


@pytest.mark.parametrize("plus_addressing", [True, False])
def test_our_own_mail_to_the_owner_is_left_alone(sqlite_store, plus_addressing):
    world = World(sqlite_store, address="ada@example.org", plus_addressing=plus_addressing)
    world.move(world.ghoul())
    assert {fate(world, mail.raw) for mail in world.inbox("Ada")} == {LEFT_ALONE}


def test_junk_counts_only_with_a_genuine_token(world):
    assert has_our_token(world.site, world.draft(world.last("Bo"), OPENING))
    for raw in (
        world.write("Bo", OPENING, To=f"ada+{'a' * 32}@example.org"),
        world.write("Cy", "new ghoul"),
        world.write("Bo", "stop"),
    ):
        assert not has_our_token(world.site, raw)
