"""Whose address is forgotten, and what `stop` and the limits keep."""

from datetime import timedelta

import pytest
from sqlmodel import select

from service.admin.change_address import change_address
from service.matches.create import Creator
from service.messages import refusals
from service.runtime.mail_limits import STRANGER_MAIL_LIMIT
from service.store import Club, MatchRow, Player
from tests.support.host import dump
from tests.support.pages import Visitor, link_in
from tests.support.pruning import become_known, count, grow_old, never_confirmed, prune_all
from tests.support.world import who_got_what


def addresses(world):
    return {address.partition("@")[0] for address in world.rows(select(Player.address))}


def test_a_stranger_is_forgotten_and_a_player_is_not(world):
    become_known(world, "Ada")
    world.deliver(world.write("Bo", "help"))
    never_confirmed(world, ("Cy", "Di"))
    grow_old(world)
    assert addresses(world) == {"ada"}
    assert not [name for name in ("bo@", "cy@", "di@") if name in dump(world.site.store)]


def test_a_stranger_who_said_stop_is_never_mailed_again(world):
    never_confirmed(world)
    world.reply(world.last("Ada"), "", Subject="stop", Auto_Submitted="auto-generated")
    assert not world.player("Ada").has_answered
    grow_old(world)
    assert count(world, MatchRow) == 0
    with pytest.raises(refusals.AddressStopped):
        world.start(creator=Creator.ANYONE)


def test_a_stranger_stays_for_as_long_as_a_limit_counts_their_mail(world):
    never_confirmed(world)
    world.skip_to(world.now + timedelta(days=89))
    with world.site.store.write() as session:
        STRANGER_MAIL_LIMIT.take(session, world.player("Bo").id, world.now)
    world.deliver(world.write("Ada", "help"))
    world.skip_to(world.now + timedelta(days=2))
    prune_all(world)
    assert (count(world, MatchRow), addresses(world)) == (0, {"ada", "bo"})


@pytest.mark.parametrize("button", [{}, {"Subject": "stop", "Auto_Submitted": "auto-generated"}])
def test_a_forgotten_stranger_is_told_so_and_can_still_stop(world, button):
    never_confirmed(world)
    mail = world.last("Ada")
    grow_old(world)
    page = Visitor(world).get(link_in(mail, "u"))
    assert page.status == 404
    assert "answer any of our mails with “stop”" in page.text()
    (answer,) = world.reply(mail, "yes")
    assert (answer.rule, count(world, MatchRow)) == ("mail-forgotten", 0)
    (question,) = world.reply(mail, "" if button else "stop", **button)
    world.reply(question, "yes")
    assert world.player("Ada").stopped


def test_a_guest_who_was_left_out_is_forgotten_while_the_match_goes_on(world):
    match = world.start(names=("Ada", "Bo", "Cy"), creator=Creator.HOST, turn_limit="none")
    for name in ("Ada", "Bo"):
        world.reply(world.last(name, "invitation"), "join")
    world.command(match, "Ada", "start")
    invitation = world.last("Cy", "invitation")
    grow_old(world)
    assert "cy@" not in dump(world.site.store)
    assert "turn" in " ".join(who_got_what(world.move(match)))
    visitor, link = Visitor(world), link_in(invitation, "s")
    assert visitor.get(link).status == 200
    assert visitor.post(link, verb="join").status < 500
    assert world.reply(invitation, "join")[0].rule == "mail-forgotten"


def test_someone_with_a_place_at_a_table_stays_though_they_never_answered(world):
    match = world.ghoul()
    world.move(match)
    grow_old(world)
    assert addresses(world) == {"ada", "bo"}


def test_both_ends_of_a_change_of_address_stay(world):
    never_confirmed(world)
    change_address(world.site, "ada@example.org", "new@example.org")
    world.run()
    grow_old(world)
    assert addresses(world) == {"ada", "new"}


def start_club(world, club, organiser, members):
    typed = {"club": club, "name": organiser, "address": f"{organiser.lower()}@example.org"}
    Visitor(world).post("/clubs/new", members=members, **typed)
    return world.last(organiser, "invitation")


@pytest.mark.slow
def test_a_club_that_was_never_confirmed_goes_with_its_roster(world):
    become_known(world, "Ada")
    question = start_club(world, "Bats", "Ada", "bo@example.org")
    start_club(world, "Cats", "Cy", "di@example.org")
    world.reply(start_club(world, "Owls", "Ada", "ed@example.org"), "yes")
    of_the_owls = world.last("Ada")
    prune_all(world)
    assert count(world, Club) == 3
    grow_old(world)
    assert world.rows(select(Club.name)) == ["Owls"]
    assert addresses(world) == {"ada", "ed"}
    assert world.reply(question, "yes")[0].rule == "mail-forgotten"
    assert world.reply(of_the_owls, "standings")[0].rule is None


def test_a_yes_that_awaits_its_ruling_saves_the_club(world):
    world.receive(world.draft(start_club(world, "Bats", "Ada", "bo@example.org"), "yes"))
    world.wakes.clear()
    grow_old(world)
    assert "bo invitation" in who_got_what(world.sweep())
