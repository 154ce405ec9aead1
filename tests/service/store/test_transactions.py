from concurrent.futures import ThreadPoolExecutor

import pytest

from service.store import SiteValue, Store, lock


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
