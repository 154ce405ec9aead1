from functools import partial

import pytest

from ghostpost import wiring
from tests.support.host import ghostpost


@pytest.fixture(autouse=True)
def _no_env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def host(world, tmp_path, monkeypatch):
    """Commands that act on the world, with its clock and its workers."""
    monkeypatch.setattr(wiring, "open_site", lambda _: world.site)
    return partial(ghostpost, data=tmp_path)


@pytest.fixture(params=["sqlite", "postgresql"])
def nowhere_yet(request, tmp_path):
    """The settings of a store that has not been made."""
    if request.param == "sqlite":
        return {"data": tmp_path / "new" / "data"}
    return {"database_url": request.getfixturevalue("postgres").new_database()}
