import pytest

from tests.support.console import signed_in_host


@pytest.fixture
def host(world):
    return signed_in_host(world)
