"""The pins agree with pyproject.toml. `make pins` brings them in line."""

import re
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

CHECKOUT = Path(__file__).parents[1]
PROJECT = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
DECLARED = {"run": PROJECT["project"]["dependencies"], "dev": PROJECT["dependency-groups"]["dev"]}
# SQLAlchemy loads the one and zoneinfo the other.
LOADED_BY_NAME = {"psycopg", "tzdata"}


def by_name(lines):
    return {canonicalize_name(each.name): each for each in map(Requirement, lines)}


@pytest.mark.parametrize("group", DECLARED)
def test_every_dependency_is_pinned_within_its_bounds_and_from_no_named_index(group):
    lines = (CHECKOUT / "requirements" / f"{group}.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w-]+==[\w.]+( ; [^/]+)?", line)] == []
    pins = by_name(lines)
    for name, declared in by_name(DECLARED[group]).items():
        [pin] = pins[name].specifier
        assert pin.version in declared.specifier, name


def test_the_runtime_dependencies_are_those_that_the_source_imports():
    packages = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    source = "".join(
        path.read_text() for package in packages for path in (CHECKOUT / package).rglob("*.py")
    )
    modules = set(re.findall(r"^ *(?:from|import) (\w+)", source, re.MULTILINE)) - set(packages)
    owners = packages_distributions()
    imported = {canonicalize_name(name) for each in modules for name in owners.get(each, [])}
    assert imported | LOADED_BY_NAME == set(by_name(DECLARED["run"]))
