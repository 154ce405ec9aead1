"""Whole seasons under faults: careless members, races, crashes, erasure and a restore."""

from functools import partial
from random import Random

import pytest
from sqlalchemy import event
from sqlmodel import select

from service.admin.erase_player import erase_player
from service.admin.export_player import export_player
from service.admin.restore import restore_site
from service.commands import Command
from service.inbox import queue as inbox
from service.mail.incoming.intake import read_mail
from service.matches.locked import LockedMatch
from service.store import Fixture, InboxRow, MatchRow, OutboxRow, Status, Store, Way
from service.store.backup import back_up
from tests.support.clubs import TheClub, recount
from tests.support.world import World


@pytest.fixture(autouse=True)
def _no_transaction_locks_two_matches(monkeypatch):
    lock = LockedMatch.lock

    def only_one(tx, match_id):
        assert vars(tx).setdefault("locked", match_id) == match_id
        return lock(tx, match_id)

    monkeypatch.setattr(LockedMatch, "lock", only_one)


def resignation(world, match, name):
    origin = inbox.Origin(Way.LINK, match, world.seat(match, name).id)
    inbox.submit(world.site, origin, Command("resign"))


def pairs(club):
    return sorted(tuple(sorted(club.names(match))) for match in club.matches())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seed", "options"), [(0, "ghoul"), (1, "candy table=3"), (2, "ghoul table=4 deadline=forfeit")]
)
def test_a_season_of_prompt_late_away_replaced_and_gone_members_ends_and_adds_up(
    sqlite_world, seed, options
):
    world, dice = sqlite_world, Random(seed)
    club = TheClub(world, 6)
    club.begin(f"{options} rounds=3 limit=2d")
    eagerness = {"Ada": 1, "Bo": 0.3, "Cy": 0.9, "Di": 0.8, "Ed": 0, "Flo": 0.8, "Gus": 1}
    for day in range(400):
        if day == 1:
            world.reply(club.mail("Cy"), "away 6 days")
        elif day == 2:
            club.says("Flo", "leave")
        elif day == 3:
            club.says("Olga", "replace Di with gus@example.org")
            club.says("Gus", "join")
        for match in club.playing:
            for seat in world.seats(match):
                if seat.waits_for_player and dice.random() < eagerness[seat.name]:
                    position = world.position(match)
                    if seat.number in position.waiting:
                        move, key = (
                            position.bot_move(seat.number),
                            position.prompts[seat.number].key,
                        )
                        world.command(match, seat.name, "move", move, prompt=key)
        if club.status == "finished":
            break
        world.wait(days=1)
    counted = recount(map(world.record, club.matches(Status.FINISHED)))
    assert (club.status, "Gus" in counted) == ("finished", True)
    assert club.points == pytest.approx(dict.fromkeys(club.points, 0) | counted)


def test_matches_that_end_at_the_same_moment_start_each_next_match_once(
    postgresql_store, no_errors_logged
):
    world = World(postgresql_store)
    club = TheClub(world, 6)
    club.begin("ghoul at-once=1")
    while club.playing:
        for match in club.playing:
            resignation(world, match, club.names(match)[0])
        world.at_once(*[world.work] * 4)
    assert (club.status, len(pairs(club)), len(set(pairs(club)))) == ("finished", 15, 15)


class Crash(BaseException):
    """The process dies here."""


@pytest.mark.slow
def test_so_does_a_crash_before_any_statement(sqlite_world):
    world, countdown = sqlite_world, [None]
    club = TheClub(world, 2)

    def crash_in_time(*_):
        if countdown[0] is not None and (countdown.append(countdown.pop() - 1) or countdown[0] < 0):
            countdown[0] = None
            raise Crash

    event.listen(world.site.store.engine, "before_cursor_execute", crash_in_time)
    try:
        for step in range(1000):
            if not club.playing:
                world.wait(days=1)
                club.begin("ghoul rounds=20 at-once=1")
            begun, (match,) = len(club.matches()), club.playing
            resignation(world, match, "Ada")
            countdown[0] = step
            try:
                world.run()
                break
            except Crash:
                world.wakes.clear()
            world.wait(minutes=2)
            assert len(club.matches()) == begun + (club.status == "playing")
    finally:
        event.remove(world.site.store.engine, "before_cursor_execute", crash_in_time)
    assert step > 50
    assert len(world.rows(select(MatchRow))) == len(world.rows(select(Fixture)))


@pytest.mark.slow
def test_export_and_erasure_cover_a_member(sqlite_world):
    world, read = sqlite_world, partial(read_mail, sqlite_world.site)
    club = TheClub(world, 3)
    club.begin()
    club.says("Olga", "announce: My number is 555")
    club.says("Olga", "nudge")
    held = export_player(world.site, "olga@example.org", read)["clubs"]
    assert [(each["club"], each["organises"]) for each in held] == [("Owls", True)]
    for address in ("olga@example.org", "bo@example.org"):
        erase_player(world.site, address, read)
        world.run()
    kept = str(
        world.rows(select(OutboxRow.content)) + world.rows(select(InboxRow.text, InboxRow.notices))
    )
    assert [word for word in ("Olga", "555", "'Bo'") if word in kept] == []
    view, season = club.view("Ada")
    assert view.is_organiser
    assert sorted(row.name[:3] for row in season.standings) == ["???", "Ada", "Cy"]


@pytest.mark.slow
def test_a_season_goes_on_after_a_restore(sqlite_world, tmp_path):
    club = TheClub(sqlite_world)
    club.begin("ghoul at-once=1")
    back_up(sqlite_world.site.store, tmp_path / "backup", sqlite_world.now)
    store = Store(f"sqlite:///{tmp_path}/restored")
    restore_site(store, tmp_path / "backup", sqlite_world.now)
    club.world = World(store)
    while club.playing:
        club.lose(club.playing[0], club.names(club.playing[0])[0])
    assert (club.status, len(set(pairs(club)))) == ("finished", 6)
    store.close()
