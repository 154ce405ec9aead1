"""Where the lines of the chart of scores go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_LEFT, _RIGHT, _TOP, _BOTTOM = 34, 312, 10, 150


@dataclass(frozen=True)
class Chart:
    """In the units of a box 320 wide and 160 high."""

    # By seat, the `points` of an SVG polyline.
    lines: Sequence[str]
    # The height of each score that has a grid line.
    levels: Mapping[int, float]
    cursor: float


def chart_of(scores: Mapping[int, Sequence[int]], step: int, last: int) -> Chart | None:
    """`None` if the scores were public at too few steps to draw a line."""
    if len(scores) < 2:
        return None
    every = [score for after in scores.values() for score in after]
    low, high = min(0, *every), max(1, *every)

    def x(step: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * step / last, 1)

    def y(score: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (score - low) / (high - low), 1)

    lines = [
        " ".join(f"{x(at)},{y(score)}" for at, score in zip(scores, of_seat, strict=True))
        for of_seat in zip(*scores.values(), strict=True)
    ]
    return Chart(lines, {level: y(level) for level in (low, (low + high) // 2, high)}, x(step))
