"""Taking figures by turns and setting them out in Markdown."""

import os
import platform
import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import TypeVar

import psutil

Key = TypeVar("Key")
Result = TypeVar("Result")
Work = TypeVar("Work")

HEADING = "| What | Figure | Beside | Ratio |\n|---|---|---|---|"


class Failed(Exception):
    """The thing measured did not do its work, so there is no figure."""


class Unavailable(Exception):
    """This machine lacks a program that the benchmark needs."""


@dataclass(frozen=True)
class Figure:
    """`values` and `theirs` hold one number for each round, and are compared round by round."""

    what: str
    values: Sequence[float]
    unit: str
    beside: str = ""
    theirs: Sequence[float] = ()

    @property
    def ratios(self) -> list[float]:
        pairs = zip(self.values, self.theirs, strict=True) if self.theirs else ()
        return [ours / theirs for ours, theirs in pairs]

    def __str__(self) -> str:
        beside = f"{self.beside}: {spread(self.theirs, self.unit)}" if self.theirs else ""
        ratio = spread(self.ratios) if self.theirs else ""
        return row(self.what, spread(self.values, self.unit), beside, ratio)


def skipped(what: str, why: object) -> str:
    return row(what, f"skipped: {why}", "", "")


def interleaved(sides: Mapping[Key, Callable[[], Result]], rounds: int) -> dict[Key, list[Result]]:
    """Run each side once a round, in an order that is reversed each time, so that drift cancels."""
    results: dict[Key, list[Result]] = {key: [] for key in sides}
    order = list(sides)
    for _ in range(rounds):
        for key in order:
            results[key].append(sides[key]())
        order.reverse()
    return results


def in_turn(measure: Callable[[Work], Result], works: Iterable[Work]) -> Callable[[], Result]:
    """A side for `interleaved` that takes the next piece of work in each round."""
    return map(measure, works).__next__


def percentile(values: Iterable[float], percent: int) -> float:
    """By nearest rank, so it is always a value that was measured."""
    ranked = sorted(values)
    return ranked[-(-len(ranked) * percent // 100) - 1]


def spread(values: Sequence[float], unit: str = "") -> str:
    middle = f"{_round(median(values))} {unit}".strip()
    low, high = _round(min(values)), _round(max(values))
    return middle if low == high else f"{middle} ({low} to {high})"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (
        f"{os.cpu_count()} cores of {next(models, platform.machine())}, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}. "
        f"Load at the start: {psutil.getloadavg()[0]:.1f}."
    )


def _round(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
