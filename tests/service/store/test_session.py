"""The short cut past the ORM must do just what the ORM would."""

import sqlite3
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import bindparam, inspect
from sqlalchemy.exc import IntegrityError
from sqlmodel import select

from service.matches.locked import LockedMatch
from service.runtime.transaction import transaction
from service.store import (
    OUTAGES,
    Heartbeat,
    InboxRow,
    LogEntry,
    MatchRow,
    OutboxRow,
    Player,
    Query,
    Seat,
    SiteValue,
    Way,
)
from tests.support.wiretap import Traffic, tapped

TOKYO_NOON = datetime(2027, 3, 1, 12, 0, 0, 5, tzinfo=timezone(timedelta(hours=9)))


def columns(row):
    """With their types, since `1 == True` and a word equals its enum."""
    values = {name: getattr(row, name) for name in inspect(type(row)).columns.keys()}  # noqa: SIM118
    return {name: (value, type(value)) for name, value in values.items()}


@pytest.mark.parametrize(
    "model", [MatchRow, Seat, Player, LogEntry, InboxRow, OutboxRow, Heartbeat]
)
def test_a_copy_holds_what_the_orm_loads(world, model):
    world.move(world.ghoul())
    every_row = select(model).order_by(*inspect(model).primary_key)
    copies = world.site.store.ask(Query(every_row))
    assert copies
    assert [*map(columns, copies)] == [*map(columns, world.rows(every_row))]


def test_a_row_is_inserted_as_the_orm_would_insert_it(store):
    given = {"way": Way.MAIL, "received_at": TOKYO_NOON, "raw": b"\0\xff", "remarks": [{"a": "é"}]}
    with store.write() as session:
        session.add(InboxRow(**given))
    row_id = store.put(InboxRow, **given)
    with store.read() as session:
        by_orm, direct = map(columns, session.exec(select(InboxRow).order_by(InboxRow.id)))
    assert direct == by_orm | {"id": (row_id, int)}
    assert direct["received_at"][0].tzinfo == UTC


def test_a_second_row_with_one_unique_value_is_not_stored(store):
    given = {"way": Way.MAIL, "received_at": TOKYO_NOON, "fingerprint": "same"}
    assert store.put(InboxRow, **given)
    assert store.put(InboxRow, **given) is None


def test_a_put_waits_for_the_disk_even_after_a_write_that_did_not(store):
    with tapped(store, traffic := Traffic()):
        with store.write(durable=False) as session:
            session.insert(SiteValue, name="a", value="")
        store.put(InboxRow, way=Way.MAIL, received_at=TOKYO_NOON)
    assert (traffic.commits, traffic.waits_for_disk) == (2, 1)


def test_a_put_is_committed_on_a_connection_that_was_lent_out_in_another_mode(store):
    with store.engine.connect() as connection:
        connection.execution_options(isolation_level="SERIALIZABLE")
    row_id = store.put(InboxRow, way=Way.MAIL, received_at=TOKYO_NOON)
    assert store.ask(Query(select(InboxRow.id))) == [row_id]


def test_a_related_row_comes_along_where_there_is_one(world):
    world.start(names=("Ada",), bots=1)
    ada, bot = world.site.store.ask(Query(select(Seat).order_by(Seat.id), Seat.player))
    assert (ada.player.address, bot.player) == ("ada@example.org", None)


def test_a_copy_cannot_be_changed_by_mistake(world):
    seat = world.seat(world.ghoul(), "Ada")
    with pytest.raises(AttributeError):
        seat.misses = 1


def test_a_value_that_is_left_out_is_named(store):
    with pytest.raises(TypeError, match="'name'"):
        store.ask(Query(select(SiteValue).where(SiteValue.name == bindparam("name"))))


def test_a_drivers_error_is_sqlalchemys_and_undoes_the_transaction(store):
    def insert_twice():
        with store.write() as session:
            session.insert(SiteValue, name="a", value="a secret")
            session.insert(SiteValue, name="a", value="a secret")

    with pytest.raises(IntegrityError) as caught:
        insert_twice()
    assert "a secret" not in str(caught.value)
    assert store.ask(Query(select(SiteValue).where(SiteValue.name == "a"))) == []


def test_a_busy_sqlite_is_an_outage(sqlite_store):
    with sqlite_store.glance() as session:
        session.send("PRAGMA busy_timeout = 0")
    other = sqlite3.connect(sqlite_store.engine.url.database, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    with pytest.raises(OUTAGES):
        sqlite_store.put(InboxRow, way=Way.MAIL, received_at=TOKYO_NOON)
    other.close()


@pytest.mark.parametrize("uses_the_orm", ["never", "before", "after"])
def test_changes_to_a_locked_table_are_saved_whenever_the_orm_comes_in(world, uses_the_orm):
    match = world.ghoul()
    with transaction(world.site) as tx:
        table = LockedMatch.lock(tx, match)
        ada = table.seats[0]
        if uses_the_orm == "before":
            assert tx.session.get(Player, ada.player_id) is ada.player
        ada.misses, ada.player.zone, table.match.ending = 2, "Asia/Tokyo", "agreed"
        if uses_the_orm == "after":
            assert tx.session.exec(select(Seat).where(Seat.misses == 2)).one() is ada
    saved = world.seat(match, "Ada")
    assert (saved.misses, saved.player.zone, world.match(match).ending) == (
        2,
        "Asia/Tokyo",
        "agreed",
    )


def test_a_changed_relationship_of_a_locked_table_is_saved(world):
    match = world.ghoul()
    with transaction(world.site) as tx:
        LockedMatch.lock(tx, match).seats[0].player = None
    assert world.seat(match, "Ada").player_id is None


def test_a_value_that_is_set_to_what_it_was_is_not_written(world):
    match = world.ghoul()
    with tapped(world.site.store, traffic := Traffic()), transaction(world.site) as tx:
        player = LockedMatch.lock(tx, match).seats[0].player
        player.language = "ja"
        player.language = "en"
    assert traffic.commits == 0
