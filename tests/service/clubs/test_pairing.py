"""The promises of docs/clubs.md about who meets whom."""

from collections import Counter
from itertools import combinations
from math import ceil, comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.clubs.pairing import full_rounds, pair, table_sizes


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


def check(members, table, rounds):
    season = pair(members, table, rounds)
    assert len(season) == rounds
    for tables in season:
        assert sorted(map(len, tables)) == sorted(table_sizes(members, table, 2))
        assert max(Counter(member for each in tables for member in each).values()) == 1
    tables = [each for in_round in season for each in in_round]
    assert spread(Counter(member for each in tables for member in each), range(members)) <= 1
    assert spread(Counter(each[0] for each in tables), range(members)) <= 1
    met = Counter(two for each in tables for two in combinations(sorted(each), 2))
    if table == 2:
        assert spread(met, list(combinations(range(members), 2))) <= 1
    else:
        assert max(met.values()) <= ceil(met.total() / comb(members, 2)) + 2
    return met


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.integers(2, 200), st.integers(2, 6), st.integers(1, 4))
def test_a_short_season_of_any_size_is_even(members, table, rounds):
    check(max(members, table), table, rounds)


@pytest.mark.parametrize("table", range(2, 7))
def test_so_is_every_whole_season_of_a_small_club(table):
    for members in range(table, 14):
        for rounds in (full_rounds(members, table), 20):
            check(members, table, rounds)


@pytest.mark.slow
@pytest.mark.parametrize("members", [37, 101, 200])
@pytest.mark.parametrize("table", range(2, 7))
def test_and_of_a_large_one(members, table):
    check(members, table, full_rounds(members, table))


@pytest.mark.parametrize("members", [2, 3, 12, 13])
def test_at_tables_of_two_everyone_meets_everyone_once(members):
    met = check(members, 2, full_rounds(members, 2))
    assert (len(met), set(met.values())) == (comb(members, 2), {1})
