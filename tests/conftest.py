import logging
import shutil
from pathlib import Path

import pytest
from sqlmodel import SQLModel

from ghostpost.tuning import freeze_gc
from service.store import Store
from service.store.schema import migrate
from tests.support.postgres import Postgres
from tests.support.world import World


def pytest_itemcollected(item):
    """Whatever needs PostgreSQL or Chromium is slow, with no need to say so."""
    params = item.callspec.params.values() if hasattr(item, "callspec") else ()
    if {"postgres", "browser"} & set(item.fixturenames) or "postgresql" in params:
        item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    freeze_gc()  # or the collector spends its time walking thousands of collected tests


@pytest.fixture(scope="session", autouse=True)
def _no_real_site(tmp_path_factory):
    """Whoever runs the tests may also have run `ghostpost setup`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def _blank_sqlite(tmp_path_factory):
    path = tmp_path_factory.mktemp("blank") / "store.sqlite3"
    store = Store(f"sqlite:///{path}")
    migrate(store)
    store.close()
    return path


@pytest.fixture(scope="session")
def _shared_postgresql(postgres):
    store = Store(postgres.new_database())
    migrate(store)
    yield store
    store.close()


@pytest.fixture(scope="session")
def _shared_sqlite(tmp_path_factory):
    return Store(f"sqlite:///{tmp_path_factory.mktemp('sqlite')}/store.sqlite3")


@pytest.fixture
def sqlite_store(_blank_sqlite, _shared_sqlite):
    """A new file behind the same `Store`, since a new one would compile every statement again."""
    file = Path(_shared_sqlite.engine.url.database)
    shutil.copy(_blank_sqlite, file)
    yield _shared_sqlite
    _shared_sqlite.close()
    for each in file.parent.iterdir():
        each.unlink()


@pytest.fixture
def postgresql_store(_shared_postgresql):
    with _shared_postgresql.write() as session:
        for table in reversed(SQLModel.metadata.sorted_tables):
            kept = [table.c.name != "signing key"] if table.name == "fact" else []
            session.exec(table.delete().where(*kept))
    return _shared_postgresql


@pytest.fixture(params=["sqlite", "postgresql"])
def store(request):
    return request.getfixturevalue(f"{request.param}_store")


@pytest.fixture
def no_errors_logged(caplog):
    """A job that fails is logged and tried again, which a test could easily miss."""
    yield
    errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert not errors, errors[0].getMessage()


@pytest.fixture
def world(store, no_errors_logged):
    """On each database in turn."""
    return World(store)


@pytest.fixture
def sqlite_world(sqlite_store, no_errors_logged):
    """For tests that are not about what is stored."""
    return World(sqlite_store)
