import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from service.store import Store
from tests.support.host import ghostpost

DECK = ghostpost("deck", "show", "candy", "standard")


@pytest.mark.slow
def test_a_site_is_made_backed_up_and_restored_elsewhere(nowhere_yet, tmp_path):
    assert "ghostpost migrate" in ghostpost("matches", code=1, **nowhere_yet)
    assert "up to date" in ghostpost("migrate", **nowhere_yet)
    ghostpost("deck", "add", "candy", "mine", "-", input=DECK, **nowhere_yet)
    assert ghostpost("backup", "site.gz", **nowhere_yet) == "Wrote 3 rows to site.gz.\n"
    assert "not empty" in ghostpost("restore", "site.gz", code=1, **nowhere_yet)
    said = ghostpost("restore", "site.gz", data=tmp_path / "other")
    assert "Restored" in said
    assert "said `stop` since will be mailed again" in said
    assert "mine" in ghostpost("deck", "list", data=tmp_path / "other")
    assert (tmp_path / "other").stat().st_mode & 0o777 == 0o700


def test_no_store_makes_no_backup(nowhere_yet, tmp_path):
    assert "no store" in ghostpost("backup", "site.gz", code=1, **nowhere_yet)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("file", "why"),
    [
        ("ghostpost.sqlite3", "the store itself"),
        ("ghostpost.sqlite3-wal", "the store itself"),
        ("missing/site.gz", "Cannot write missing/site.gz: No such file or directory."),
    ],
)
def test_a_backup_to_the_wrong_place_is_refused(tmp_path, file, why):
    ghostpost("migrate", data=tmp_path)
    assert why in ghostpost("backup", file, code=1, data=tmp_path)
    assert ghostpost("matches", data=tmp_path) == "No match is under way.\n"


def test_a_read_only_store_is_named_as_such(nowhere_yet):
    ghostpost("migrate", **nowhere_yet)
    if url := nowhere_yet.get("database_url"):
        store = Store(url)
        with store.write() as session:
            change = f'ALTER DATABASE "{store.engine.url.database}"'
            session.connection().exec_driver_sql(f"{change} SET default_transaction_read_only = on")
        store.close()
    else:  # A file's mode would not hold root back. This is the version that a writer needs.
        overwrite(nowhere_yet["data"], at=18, data=b"\3")
    for command in ("migrate", "doctor", "deck add candy mine -", "console"):
        said = ghostpost(*command.split(), input=DECK, code=1, **nowhere_yet)
        assert re.search("(Error|FAIL) ?.*store.*read-?only", said), said
    assert "Wrote" in ghostpost("backup", "site.gz", **nowhere_yet)


@pytest.mark.slow
def test_serve_stops_at_a_read_only_store_in_one_line(tmp_path):
    ghostpost("migrate", data=tmp_path)
    overwrite(tmp_path, at=18, data=b"\3")
    served = subprocess.run(
        [sys.executable, "-m", "ghostpost", "serve"],
        env=os.environ | {"GHOSTPOST_DATA": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert served.returncode == 1
    assert re.fullmatch("Error: .*GHOSTPOST_DATA.*readonly database\n", served.stderr)


def test_a_damaged_store_is_named_as_such(tmp_path):
    ghostpost("migrate", data=tmp_path)
    with closing(sqlite3.connect(tmp_path / "ghostpost.sqlite3")) as file:
        (page,) = file.execute("SELECT rootpage FROM sqlite_master WHERE name = 'match'").fetchone()
    overwrite(tmp_path, at=(page - 1) * 4096, data=b"\xff" * 4096)
    assert "It is damaged" in ghostpost("doctor", code=1, data=tmp_path)
    assert "malformed" in ghostpost("matches", code=1, data=tmp_path)


def test_a_huge_settings_file_is_refused(tmp_path):
    (tmp_path / ".env").write_bytes(b"#" * (2**20 + 1))
    assert "larger than the limit of 1 MB" in ghostpost("migrate", code=1, data=tmp_path)


def overwrite(folder, at, data):
    with (folder / "ghostpost.sqlite3").open("r+b") as file:
        file.seek(at)
        file.write(data)
