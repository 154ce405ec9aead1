import pytest

from tests.support.pages import Visitor
from tests.support.stand_in import StandIn
from tests.support.world import World


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture
def world(store, stand_in, no_errors_logged):
    """A site that may post to the stand-in, and nowhere else."""
    return World(store, **stand_in.config)


@pytest.fixture
def visitor(world):
    return Visitor(world)
