"""What counts as an outage, which is tried for ever, and what does not."""

import secrets
from contextlib import ExitStack, closing
from itertools import count, islice

import psycopg
import pytest
from sqlalchemy import text
from sqlalchemy.exc import DataError
from sqlmodel import select

from service.store import OUTAGES, SiteValue, Store
from service.store.schema import migrate
from tests.support.needs import eventually


def test_a_value_too_large_for_an_index_is_no_outage(postgresql_store):
    with pytest.raises(DataError), postgresql_store.write() as session:
        session.add(SiteValue(name=secrets.token_hex(8000), value=""))


def test_one_refusal_by_a_former_primary_replaces_every_kept_connection(postgresql_store):
    def on_three_connections(sql):
        with ExitStack() as held:
            for number in range(3):
                session = held.enter_context(postgresql_store.write())
                session.exec(text(sql), params={"name": str(number)})

    postgresql_store.close()
    on_three_connections("SET default_transaction_read_only = on")
    with pytest.raises(OUTAGES), postgresql_store.write() as session:
        session.add(SiteValue(name="a", value=""))
    on_three_connections("INSERT INTO fact VALUES (:name, '')")
    with postgresql_store.read() as session:
        assert len(session.exec(select(SiteValue).where(SiteValue.value == "")).all()) == 3


def test_a_transaction_that_is_left_open_is_ended(postgresql_store):
    def sessions(pid):
        with postgresql_store.read() as session:
            return session.scalar(text(f"SELECT count(*) FROM pg_stat_activity WHERE pid = {pid}"))

    def dawdle():
        with postgresql_store.write() as session:
            assert session.scalar(text("SHOW idle_in_transaction_session_timeout")) == "2min"
            assert session.scalar(text("SHOW lock_timeout")) == "20s"
            shorten = "set_config('idle_in_transaction_session_timeout', '1ms', true)"
            pid = session.scalar(text(f"SELECT pg_backend_pid(), {shorten}"))
            eventually(lambda: not sessions(pid))

    with pytest.raises(OUTAGES):
        dawdle()


def test_what_is_prepared_outlives_a_lost_connection_and_a_change_of_its_table(postgres):
    def add_and_count(name):
        with store.write() as session:
            session.add(SiteValue(name=name, value=""))
        with store.read() as session:
            return len(session.exec(select(SiteValue).where(SiteValue.value == "")).all())

    def end_connections(other):
        ours = (
            "FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
        )
        other.execute(f"SELECT pg_terminate_backend(pid, 30000) {ours}")

    def add_a_column(other):
        other.execute("ALTER TABLE fact ADD COLUMN note text")

    url, added = postgres.new_database(), count(1)
    with closing(Store(url)) as store, psycopg.connect(url, autocommit=True) as other:
        migrate(store)
        for upset in (end_connections, add_a_column, lambda _: None):
            for number in islice(added, 8):
                assert add_and_count(str(number)) == number
            upset(other)
