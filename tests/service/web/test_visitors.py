"""What one visitor, and all strangers together, can have the site send and start."""

from itertools import count

import pytest
from sqlmodel import select

from ghostpost.doctor.processes import check_work
from service.clubs import members
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.runtime.strangers import count_match_without_address
from service.runtime.tokens import Purpose
from service.runtime.transaction import transaction
from service.store import Club, MatchRow, OutboxPause, Player, Standing
from tests.support.clubs import TheClub
from tests.support.host import dump
from tests.support.pages import Visitor
from tests.support.world import World, who_got_what

pytestmark = pytest.mark.usefixtures("no_errors_logged")

PUBLIC = "https://play.example.org"
# Only ever text in a request that is made in this process.
FAR, PROXY = "11.0.0.1", "172.18.0.2"
BOT = {"game": "ghoul", "kind1": "bot", "name": "Me"}

_numbers = count()


def stranger():
    return f"stranger{next(_numbers)}@example.org"


def coming_from(visitor, peer, forwarded=None):
    visitor.client.environ_base["REMOTE_ADDR"] = peer
    if forwarded is not None:
        visitor.client.environ_base["HTTP_X_FORWARDED_FOR"] = forwarded
    return visitor


def by_start_form(visitor):
    return visitor.post("/", **BOT, address=stranger())


def by_new_club(visitor):
    return visitor.post("/clubs/new", club="Owls", name="Me", address=stranger())


def by_joining_a_club(visitor):
    world = visitor.world
    if not world.rows(select(Club)):
        TheClub(world, count=0)
    token = world.site.tokens.issue(Purpose.JOIN_CLUB, world.rows(select(Club))[0].join_nonce)
    return visitor.post(f"/clubs/join/{token}", name="Me", address=stranger())


def by_signing_in(visitor):
    with visitor.world.site.store.write() as session:
        session.add(player := Player(name="Once invited", address=stranger()))
    return visitor.post("/me/link", address=player.address)


def by_a_bots_table(visitor):
    return visitor.post(visitor.post("/", **BOT).path, verb="address", text=stranger())


def by_an_open_seat(visitor):
    with transaction(visitor.world.site) as tx:
        plan = MatchPlan("ghoul", [Guest("Me"), Guest(open=True)])
        nonce = create_match(tx, plan, Creator.STARTER).row.open_nonce
    token = visitor.world.site.tokens.issue(Purpose.OPEN_SEAT, nonce)
    return visitor.post(f"/j/{token}", name="You", address=stranger())


WAYS = (
    by_start_form,
    by_new_club,
    by_joining_a_club,
    by_signing_in,
    by_a_bots_table,
    by_an_open_seat,
)


def to_strangers(world):
    return [mail for mail in world.mails if mail.to.startswith("stranger")]


@pytest.mark.parametrize("way", WAYS)
def test_every_form_that_mails_a_stranger_counts_against_its_visitor(sqlite_store, way):
    world = World(sqlite_store, visitor_limit=1)
    visitor = coming_from(Visitor(world), FAR)
    assert way(visitor).status == 200
    refused = way(visitor)
    assert refused.status == 429
    assert "from your network" in refused.text()
    assert len(to_strangers(world)) == 1
    assert FAR not in dump(sqlite_store)

    assert way(coming_from(visitor, "11.0.0.2")).status == 200
    world.wait(minutes=61)
    assert way(coming_from(visitor, FAR)).status == 200
    assert len(to_strangers(world)) == 3


@pytest.mark.parametrize("way", WAYS)
def test_many_visitors_together_get_a_quarter_of_the_cap(sqlite_store, way):
    world = World(sqlite_store, mails_per_hour=8)
    visitor = Visitor(world)
    pages = [way(coming_from(visitor, f"11.0.0.{number}")) for number in range(3)]
    assert way is by_signing_in or "to new addresses" in pages[-1].text()
    assert any("never answered" in each.text for each in check_work(world.site))
    world.wait(hours=2)
    assert len(to_strangers(world)) == 2


@pytest.mark.parametrize(
    ("base_url", "proxies", "peer", "first", "second", "are_two"),
    [
        (PUBLIC, None, PROXY, "11.0.0.1", "11.0.0.2", True),
        (PUBLIC, None, "127.0.0.1", "[2a00:1::1]:443", "2a00:2::1", True),
        (PUBLIC, None, PROXY, "11.0.0.8, 11.0.0.1", "11.0.0.9, 11.0.0.1", False),
        (PUBLIC, None, PROXY, "11.0.0.1:4000", "::ffff:11.0.0.1", False),
        (PUBLIC, None, PROXY, "2a00:1::1", "2a00:1::2", False),
        (PUBLIC, None, PROXY, "rubbish", "", False),
        (PUBLIC, None, FAR, "11.0.0.8", "11.0.0.9", False),
        ("http://127.0.0.1:8000", None, "127.0.0.1", "11.0.0.8", "11.0.0.9", False),
        (PUBLIC, 0, PROXY, "11.0.0.8", "11.0.0.9", False),
        (PUBLIC, 2, FAR, "11.0.0.8, 11.0.0.1", "11.0.0.9, 11.0.0.1", True),
        (PUBLIC, 2, FAR, "11.0.0.8", "11.0.0.9", False),
    ],
)
def test_only_a_proxy_can_say_who_the_visitor_is(
    sqlite_store, base_url, proxies, peer, first, second, are_two
):
    visitor = Visitor(World(sqlite_store, visitor_limit=1, base_url=base_url), proxies=proxies)
    answers = [
        coming_from(visitor, peer, each).client.post("/me/link", data={"address": stranger()})
        for each in (first, second)
    ]
    assert [each.status_code for each in answers] == [303, 303 if are_two else 429]


@pytest.mark.slow
def test_three_hundred_posts_mail_twenty_strangers_once_and_stop_no_turn(sqlite_store):
    world = World(sqlite_store, mails_per_hour=100)
    match, visitor = world.ghoul(turn_limit="none"), Visitor(world)
    for _ in range(300):
        by_start_form(visitor)
    assert who_got_what(world.move(match)) == ["ada receipt", "bo turn"]
    assert len(world.rows(select(MatchRow))) == 21
    world.wait(days=8)
    assert len(to_strangers(world)) == 20


def test_a_mistake_or_a_repeat_costs_a_visitor_nothing(sqlite_store):
    visitor = Visitor(World(sqlite_store, visitor_limit=1))
    assert visitor.post("/", **BOT, address="ada@example.org", limit="soon").status == 422
    for _ in range(3):
        assert visitor.post("/", **BOT, address="ada@example.org", once="x").status == 200


def test_bot_matches_are_bounded_for_a_visitor_and_for_the_site(sqlite_store):
    world = World(sqlite_store, visitor_limit=1)
    visitor = Visitor(world)
    first, _, third = (visitor.post("/", **BOT) for _ in range(3))
    assert (first.status, third.status) == (200, 429)
    assert visitor.post(first.path, verb="rematch").status == 429
    with transaction(world.site) as tx:
        for _ in range(23):
            count_match_without_address(tx)
    refused = coming_from(visitor, FAR).post("/", **BOT)
    assert "without an address" in refused.text()
    assert by_start_form(visitor).status == 200


@pytest.mark.slow
def test_forged_senders_are_answered_only_so_often_and_players_as_ever(store):
    world = World(store, visitor_limit=1)
    world.move(world.ghoul())
    for text in ("help", "new ghoul bots=1", "new club Owls") * 3:
        world.deliver(world.write(stranger(), text))
    assert len(to_strangers(world)) == 5
    assert world.deliver(world.write("Ada", "status"))
    assert Visitor(world).sign_in("Ada").all('[action="/me/out"]')


def test_a_confirmed_player_invites_only_so_many_strangers(sqlite_store):
    world = World(sqlite_store, visitor_limit=2)
    world.move(world.ghoul())
    for name in ("Ada", "a.da+2@example.org"):
        world.start(names=(name, stranger(), stranger()), creator=Creator.STARTER)
    assert len(to_strangers(world)) == 2
    assert "not-invited" in world.mails[-1].notices
    assert world.start(names=("Bo", "Ada", stranger()), creator=Creator.STARTER)
    assert len(to_strangers(world)) == 3


def test_a_signed_in_visitor_is_told_before_the_match_is_made(sqlite_store):
    world = World(sqlite_store, visitor_limit=2)
    world.ghoul()
    visitor = Visitor(world)
    visitor.sign_in("Ada")
    assert visitor.get("/").submit("#start", address1=stranger()).status == 200
    assert visitor.get("/").submit("#start", address1=stranger()).status == 429
    assert len(to_strangers(world)) == 1


def test_a_clubs_invitations_go_at_the_pace_of_their_share(store):
    world = World(store, mails_per_hour=12, visitor_limit=1)
    match = world.ghoul()
    with transaction(world.site) as tx:
        roster = [Guest("", stranger()) for _ in range(8)]
        members.open_club(*members.create_club(tx, "Owls", Guest("", "olga@example.org"), roster))
    world.run()
    assert len(to_strangers(world)) == 3
    assert who_got_what(world.move(match)) == ["ada receipt", "bo turn"]
    assert not world.rows(select(OutboxPause))
    world.wait(minutes=61)
    assert len(to_strangers(world)) == 6
    world.wait(hours=1)
    assert len(to_strangers(world)) == 8


@pytest.mark.slow
def test_an_invitation_that_waits_keeps_its_week_unless_it_is_called_off(store):
    world = World(store, mails_per_day=7)
    match = world.start(names=("Ada", "Bo", "Cy"), creator=Creator.STARTER)
    off = world.start(names=("Di", "Ed"), creator=Creator.STARTER)
    world.command(off, "Di", "decline")
    world.wait(days=7, hours=12)
    assert [world.seat(match, name).standing for name in ("Bo", "Cy")] == [
        Standing.LAPSED,
        Standing.INVITED,
    ]
    assert world.inbox("Cy", "invitation")
    assert not world.inbox("Ed")


def test_the_last_quarter_of_a_cap_is_for_matches_whoever_a_stranger_has_mailed(sqlite_store):
    world = World(sqlite_store, mails_per_hour=8)
    match = world.ghoul()
    world.move(match)
    for _ in range(4):
        Visitor(world).post("/me/link", address="ada@example.org")
    assert len(world.mails) == 6
    assert who_got_what(world.move(match)) == ["ada turn", "bo receipt"]
