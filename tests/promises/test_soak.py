import pytest

from bench.soak import soak
from tests.support.cluster import PARTS, Cluster

pytestmark = pytest.mark.slow

SMALL = PARTS | {name: [*PARTS[name], "--processes", "1"] for name in ("web", "worker")}


def test_matches_end_as_scripted_through_one_fault_of_each_kind(tmp_path):
    with Cluster(tmp_path, parts=SMALL) as cluster:
        report = soak(cluster, matches=2, seed="short", minutes=8, moves_apart=4, most_faults=8)
    assert report.problems == []
    assert len(report.faults) == 8
