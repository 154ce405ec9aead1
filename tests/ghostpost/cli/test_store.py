import pytest

from tests.support.host import ghostpost

DECK = ghostpost("deck", "show", "candy", "standard")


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
