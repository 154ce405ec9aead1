import gzip
import json
import shutil

import pytest
from sqlalchemy import inspect, text

from service.mail.mailroom import Mailroom
from service.store import Player, backup, schema
from service.store.backup import BackupError, back_up
from tests.support.host import contents
from tests.support.wiretap import tapped
from tests.support.world import MONDAY_NOON, World

pytestmark = pytest.mark.slow


def restore(store, path):
    with store.write() as session:
        return backup.restore(session, path)


@pytest.fixture
def file(sqlite_store, tmp_path):
    World(sqlite_store).start()
    back_up(sqlite_store, tmp_path / "site.gz", MONDAY_NOON)
    return tmp_path / "site.gz"


def test_every_value_comes_back_from_either_database_into_either(world, blank, tmp_path):
    match = world.start("candy", ("Ada", "Bo"))
    world.move(match)
    world.reply(world.last("Bo"), "say こんにちは \u2028 🎃")
    Mailroom(world.site).send("", "ada@example.org", bytes(range(256)))
    world.wait(hours=1, microseconds=7)
    before = contents(world.site.store)
    rows = back_up(world.site.store, tmp_path / "site.gz", world.now)
    assert restore(blank, tmp_path / "site.gz") == world.now
    assert contents(blank) == before
    assert rows == sum(map(len, before.values()))
    with blank.write() as session:
        assert session.scalar(text("SELECT count(*) FROM entry WHERE events IS NULL")) == 0
        session.add(newcomer := Player(name="Cy"))
    assert newcomer.id > max(player.id for player in before["player"])


def test_a_missing_ruling_stays_an_sql_null(world, blank, tmp_path):
    match = world.start()
    world.run = lambda: None
    world.command(match, "Ada", "say", "Boo")
    back_up(world.site.store, tmp_path / "site.gz", world.now)
    restore(blank, tmp_path / "site.gz")
    with blank.read() as session:
        assert session.scalar(text("SELECT count(*) FROM inbox WHERE remarks IS NULL")) == 1


def test_what_is_written_during_a_backup_is_wholly_left_out(world, blank, tmp_path):
    unmoved = [world.start()]
    before = contents(world.site.store)

    def move_midway(sql, _values):
        if "FROM seat" in sql and unmoved:
            world.move(unmoved.pop())

    with tapped(world.site.store, move_midway):
        back_up(world.site.store, tmp_path / "site.gz", world.now)
    restore(blank, tmp_path / "site.gz")
    assert contents(blank) == before != contents(world.site.store)


def test_a_backup_that_fails_leaves_the_last_one(sqlite_store, file):
    last = file.read_bytes()
    assert file.stat().st_mode & 0o777 == 0o600

    def disk_full(sql, _values):
        if "FROM seat" in sql:
            raise OSError("No space left on device")

    with tapped(sqlite_store, disk_full), pytest.raises(OSError, match="No space"):
        back_up(sqlite_store, file, MONDAY_NOON)
    assert file.read_bytes() == last
    assert not list(file.parent.glob(".*"))


def test_a_bad_file_is_refused_and_leaves_no_table(blank, file):
    whole = file.read_bytes()
    head, *lines = gzip.decompress(whole).splitlines(keepends=True)
    a_row = next(line for line in reversed(lines) if line.startswith(b"["))
    tally = b'{"table": "tally", "columns": ["id"]}\n'

    def packed(*lines):
        return gzip.compress(b"".join(lines))

    def headed(**changes):
        return packed(json.dumps(json.loads(head) | changes).encode() + b"\n", *lines)

    for content, why in [
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-1], "cut short"),
        (whole[:-8] + bytes(8), "damaged"),
        (packed(head, *lines[:-1]), "cut short"),
        (packed(head, *(line for line in lines if line != a_row)), "cut short"),
        (packed(head, *lines[:-1], a_row, lines[-1]), "do not fit"),
        (headed(schema="9999", release="9.0"), r"newer Ghostpost \(9.0\)"),
        (headed(**{"ghostpost backup": 2}), "newer Ghostpost"),
        (headed(schema="0000"), "damaged"),
        (packed(head, b"[" * 100_000), "damaged"),
        (packed(head, b"[" + b"0," * 2_000_000 + b"0]"), "line 2 is past the limit"),
        (packed(head) + packed(b" " * 2**20) * 65, "line 2 is past the limit of 64 MB"),
        (packed(head, tally, b"[%d]\n" % 10**30), "do not fit"),
        (packed(head, tally, b"[{}]\n"), "do not fit"),
        (packed(b'{"hello": 1}'), "not a backup"),
        (b"SQLite format 3", "no backup"),
        (b"", "not a backup"),
    ]:
        file.write_bytes(content)
        with pytest.raises(BackupError, match=why):
            restore(blank, file)
        assert inspect(blank.engine).get_table_names() == []


def test_a_store_that_was_only_migrated_counts_as_empty_and_a_used_one_does_not(
    sqlite_store, blank, file
):
    schema.migrate(blank)
    restore(blank, file)
    with pytest.raises(BackupError, match="not empty"):
        restore(blank, file)
    assert contents(blank) == contents(sqlite_store)


def test_tables_that_are_not_ours_are_left_alone(blank, file):
    with blank.write() as session:
        session.exec(text("CREATE TABLE recipes (name text)"))
    restore(blank, file)
    back_up(blank, file, MONDAY_NOON)
    assert inspect(blank.engine).has_table("recipes")
    assert b"recipes" not in gzip.decompress(file.read_bytes())


_LATER_MIGRATION = """
from alembic import op

revision, down_revision = "9000", {head!r}

def upgrade():
    op.execute("ALTER TABLE player RENAME COLUMN name TO called")
    op.execute("UPDATE player SET called = upper(called)")
"""


def test_a_later_release_backs_up_and_restores_todays_schema(
    sqlite_store, blank, file, tmp_path, monkeypatch
):
    later = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (later / "versions" / "9000_later.py").write_text(_LATER_MIGRATION.format(head=schema.HEAD))
    monkeypatch.setattr(schema, "MIGRATIONS", later)
    monkeypatch.setattr(schema, "HEAD", "9000")
    back_up(sqlite_store, file, MONDAY_NOON)
    restore(blank, file)
    schema.require_current(blank)
    with blank.read() as session:
        assert set(session.scalars(text("SELECT called FROM player"))) == {"ADA", "BO"}
