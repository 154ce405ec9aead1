"""What someone can do to a player without being able to read their mail."""

from contextlib import suppress
from datetime import timedelta

import pytest

from engine import Refusal
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.players.sign_in import mail_sign_in_link
from service.runtime.transaction import transaction
from service.text.names import name_from
from tests.support.world import sqlite_only, who_got_what


def opened(world, *guests, creator=Creator.STARTER):
    with transaction(world.site) as tx:
        match = create_match(tx, MatchPlan("ghoul", guests), creator).row.id
    world.run()
    return match


def invite(world, starter, guest):
    return world.start(names=(starter, guest), creator=Creator.STARTER)


def has_played_bo(world):
    match = world.ghoul()
    world.command(match, "Ada", "resign")
    world.mails.clear()


@sqlite_only
def test_mail_that_is_never_taken_up_stops_whatever_caused_it(world):
    has_played_bo(world)
    for day in range(4):
        invite(world, f"eve{day}", "Ada")
        mail_sign_in_link(world.site, "ada@example.org")
        with suppress(Refusal):
            world.start(names=("Ada",), bots=1, creator=Creator.ANYONE)
        own = opened(world, Guest("Eve"), Guest(bot=True))
        world.command(own, "Eve", "set", "address ada@example.org")
        world.skip_to(world.now + timedelta(days=1))
    assert len(world.inbox("Ada")) == 10


@pytest.mark.slow
def test_strangers_cannot_crowd_out_a_friend_and_joining_lets_them_in_again(world):
    has_played_bo(world)
    for _ in range(11):
        invite(world, "Eve", "Ada")
    *_, last = invitations = world.inbox("Ada")
    assert len(invitations) == 10
    invite(world, "Bo", "Ada")
    world.reply(last, "join")
    invite(world, "Eve", "Ada")
    assert len(world.inbox("Ada", "invitation")) == 12


@sqlite_only
def test_other_spellings_of_a_mailbox_share_its_allowance(world):
    for number in range(7):
        invite(world, "Eve", f"vic+{number}@example.org")
        world.deliver(world.write(f"v.ic+{number}@example.org", "new ghoul bots=1"))
    assert sum(mail.to.startswith("v") for mail in world.mails) == 10


@sqlite_only
def test_a_newcomer_gets_five_answers_a_day_and_can_still_start_a_match(world):
    for _ in range(7):
        world.deliver(world.write("Ada", "help"))
    assert ["last-answer" in mail.notices for mail in world.mails] == [False] * 4 + [True]
    assert who_got_what(world.deliver(world.write("Ada", "new ghoul bots=1"))) == ["ada invitation"]


@sqlite_only
@pytest.mark.parametrize(("days", "gift"), [(2.9, "1s"), (20, "1d")])
def test_gifts_of_time_are_no_way_to_nudge(world, days, gift):
    match = world.ghoul(at_deadline="wait")
    world.wait(days=days)
    for _ in range(3):
        world.command(match, "Bo", "give", gift)
        assert not world.wait(seconds=2)


@sqlite_only
def test_a_seats_link_does_not_work_the_clocks_or_mail_of_other_matches(world):
    match, other = world.ghoul(), world.ghoul("Ada", "Cy")
    world.command(match, "Ada", "stop")
    world.command(match, "Ada", "away", "5 days")
    assert world.player("Ada").takes_mail
    assert not world.seat(other, "Ada").away_until

    world.reply(world.last("Ada"), "yes")
    world.command(match, "Ada", "back")
    assert world.seat(other, "Ada").away_until
    world.reply(world.last("Ada"), "yes")
    assert not world.seat(other, "Ada").away_until


@pytest.mark.parametrize(
    ("display_name", "name"),
    [
        ("", "Ada"),
        ("ada.king84", "Ada"),
        ("'ada.king84@example.org'", "Ada"),
        ("ada.king84＠example.org", "Ada"),
        ("Ada King", "Ada King"),
    ],
)
def test_a_default_name_does_not_spell_out_the_address(display_name, name):
    assert name_from(display_name, "ada.king84@example.org") == name


@sqlite_only
def test_an_address_typed_as_a_name_is_not_shown_to_the_table(world):
    match = opened(world, Guest("C@sper", "cy@example.org"), Guest(*["bo.p@example.org"] * 2))
    assert [seat.name for seat in world.seats(match)] == ["C@sper", "Bo"]


@sqlite_only
def test_the_name_that_a_stranger_gave_does_not_stick(world):
    opened(world, Guest("Eve", "eve@example.org"), Guest("Loser", "ada@example.org"))
    (mail,) = world.deliver(world.write("Ada", "new ghoul bots=1", From="Ada K <ada@example.org>"))
    assert mail.shown.name == "Ada K"
