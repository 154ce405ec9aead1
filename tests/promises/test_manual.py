import re
from pathlib import Path

TESTS = Path(__file__).parents[1]


def test_each_promise_names_tests_that_exist():
    page = (TESTS.parent / "docs" / "promises.md").read_text()
    promises = re.split(r"^\*\*\d\. ", page, flags=re.MULTILINE)[1:]
    assert len(promises) == 8
    for promise in promises:
        named = re.findall(r"`(\S+\.py)::(\w+)`", promise)
        assert named
        for file, test in named:
            assert f"def {test}(" in (TESTS / file).read_text(), f"{file}::{test}"
