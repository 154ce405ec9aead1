import pytest

from service.store import Store


@pytest.fixture(params=["sqlite", "postgresql"])
def blank_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/blank.sqlite3"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def blank(blank_url):
    """A database with no tables."""
    store = Store(blank_url)
    yield store
    store.close()
