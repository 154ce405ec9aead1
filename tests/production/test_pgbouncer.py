from contextlib import ExitStack, closing
from functools import partial

import pytest
from sqlmodel import select

from service.store import SiteValue, Store
from service.store.schema import migrate
from tests.support.host import ghostpost
from tests.support.pgbouncer import PgBouncer

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def pooler(postgres):
    with PgBouncer(postgres) as pooler:
        yield pooler


@pytest.fixture
def url(pooler):
    return pooler.new_database()


@pytest.fixture
def store(url):
    with closing(Store(url)) as store:
        migrate(store)
        with ExitStack() as held:  # so that PgBouncer opens all its connections
            for _ in range(3):
                held.enter_context(store.read()).connection()
        yield store


def test_a_statement_can_be_repeated_on_whichever_connection_comes_next(store):
    for number in range(20):
        with store.write() as session:
            session.add(SiteValue(name=str(number), value=""))
    with store.read() as session:
        assert len(session.exec(select(SiteValue).where(SiteValue.value == "")).all()) == 20


def test_matches_are_played_and_backed_up(world, pooler, url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matches = world.ghoul(), world.ghoul("Cy", "Di")
    for _ in range(3):
        world.at_once(*(partial(world.receive, reply_in(world, each)) for each in matches))
    assert [len(world.moves(each)) for each in matches] == [3, 3]
    ghostpost("backup", "site.jsonl.gz", database_url=url)
    ghostpost("restore", "site.jsonl.gz", database_url=pooler.new_database())


def reply_in(world, match):
    name = world.awaited(match)[0]
    return world.draft(world.last(name, "turn"), world.legal_move(match, name))
