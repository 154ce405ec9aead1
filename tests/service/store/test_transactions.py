import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import event, text
from sqlalchemy.exc import IntegrityError
from sqlmodel import select

from service.store import OUTAGES, SiteValue, Store, lock


def count(session):
    fact = session.get(SiteValue, "count")
    return int(fact.value) if fact else 0


def add_one(store):
    with store.write() as session:
        lock(session, "count")
        session.merge(SiteValue(name="count", value=str(count(session) + 1)))


def test_writers_with_connections_of_their_own_lose_no_update(store):
    def add_many(_):
        own = Store(store.engine.url)
        for _ in range(25):
            add_one(own)
        own.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_many, range(4)))
    with store.read() as session:
        assert count(session) == 100


def test_a_reader_sees_one_moment(store):
    add_one(store)
    with store.read() as session:
        assert count(session) == 1
        add_one(store)
        session.expire_all()
        assert count(session) == 1


def test_a_write_that_fails_leaves_nothing(store):
    def fail_halfway():
        with store.write() as session:
            session.add(SiteValue(name="count", value="1"))
            session.flush()
            raise KeyError

    with pytest.raises(KeyError):
        fail_halfway()
    with store.read() as session:
        assert count(session) == 0


def test_a_session_is_an_ordinary_one(store):
    committed = []
    with store.write() as session:
        event.listen(session, "after_commit", committed.append)
        session.add(SiteValue(name="count", value="1"))
        assert session.exec(select(SiteValue.value).where(SiteValue.name == "count")).one() == "1"
        session.rollback()
        session.add(SiteValue(name="other", value="2"))
    assert committed == [session]
    with store.read() as session:
        assert (count(session), session.get(SiteValue, "other").value) == (0, "2")


def test_a_reader_saves_nothing(store):
    with store.read() as session:
        session.add(SiteValue(name="count", value="1"))
    with store.read() as session:
        assert count(session) == 0


def test_an_error_quotes_no_value(store):
    def add():
        with store.write() as session:
            session.add(SiteValue(name="a", value="a secret"))

    add()
    with pytest.raises(IntegrityError) as caught:
        add()
    assert "a secret" not in str(caught.value)


def test_a_busy_sqlite_is_an_outage(sqlite_store):
    with sqlite_store.read() as session:
        session.exec(text("PRAGMA busy_timeout = 0"))
    with closing(sqlite3.connect(sqlite_store.engine.url.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(OUTAGES):
            add_one(sqlite_store)
