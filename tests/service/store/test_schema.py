import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text
from sqlmodel import SQLModel

from service.store import Store
from service.store.schema import HEAD, MIGRATIONS, WrongVersion, migrate, require_current
from tests.support.host import contents


def test_the_migrations_make_the_tables_of_the_models(store):
    with store.read() as session:
        context = MigrationContext.configure(session.connection(), opts={"compare_type": True})
        assert compare_metadata(context, SQLModel.metadata) == []


def test_partial_indexes_have_the_conditions_of_the_models(store):
    """Alembic's comparison does not look at these."""
    where = f"{store.engine.dialect.name}_where"
    for table in SQLModel.metadata.sorted_tables:
        made = {
            index["name"]: str(index.get("dialect_options", {}).get(where)).strip("()")
            for index in inspect(store.engine).get_indexes(table.name)
        }
        for index in table.indexes:
            assert made[index.name] == str(index.dialect_kwargs.get(where))


def test_head_is_the_last_of_revisions_that_sort_in_order():
    scripts = ScriptDirectory(str(MIGRATIONS))
    newest_first = [script.revision for script in scripts.walk_revisions()]
    assert scripts.get_heads() == [HEAD]
    assert newest_first == sorted(newest_first, reverse=True)


def test_migrating_again_changes_nothing(blank):
    with pytest.raises(WrongVersion, match="ghostpost migrate"):
        require_current(blank)
    migrate(blank)
    before = contents(blank)
    migrate(blank)
    require_current(blank)
    assert contents(blank) == before


@pytest.mark.parametrize("opening", [migrate, require_current])
def test_a_newer_store_is_refused_untouched(blank, opening):
    migrate(blank)
    with blank.write() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    before = contents(blank)
    with pytest.raises(WrongVersion, match="Upgrade Ghostpost"):
        opening(blank)
    with blank.read() as session:
        assert session.scalar(text("SELECT version_num FROM alembic_version")) == "9999"
    assert contents(blank) == before


_RACE = """
import os, sys
import alembic.command
from service.store import Store
from service.store.schema import migrate

for _ in range(4):
    if os.fork() == 0:
        migrate(Store(sys.argv[1]))
        os._exit(0)
sys.exit(any([os.wait()[1] for _ in range(4)]))
"""


@pytest.mark.slow
def test_processes_that_migrate_at_once_make_one_store(blank_url):
    race = subprocess.run([sys.executable, "-c", _RACE, blank_url], capture_output=True, text=True)
    assert race.returncode == 0, race.stderr
    store = Store(blank_url)
    require_current(store)
    assert len(contents(store)["fact"]) == 1
    store.close()
