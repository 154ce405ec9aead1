import pytest

from tests.support.pages import Visitor
from tests.support.world import World


@pytest.fixture
def world(sqlite_world):
    """On SQLite alone. The tests whose queries could differ use `any_world`."""
    return sqlite_world


@pytest.fixture
def any_world(store, no_errors_logged):
    return World(store)


@pytest.fixture
def start_sealing(world):
    """Starts a match of Candy, and plays up to where Ada, Bo and Cy each seal a ghost."""

    def start():
        match = world.start("candy", ("Ada", "Bo", "Cy"))
        while world.seat(match, world.awaited(match)[0]).awaited == "keep":
            world.move(match)
        return match

    return start


@pytest.fixture
def visitor(world):
    return Visitor(world)
