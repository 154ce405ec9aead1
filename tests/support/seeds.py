import pytest


def first_is_quick(seeds):
    """Parameters of which `make test` tries the first, and `make test-slow` the others."""
    first, *others = seeds
    return [first, *(pytest.param(each, marks=pytest.mark.slow) for each in others)]
