"""Picks out the lines that were cut, though the sender may have typed them.

People type a few lines, where earlier mail and signatures are mostly longer.
"""

from collections.abc import Iterator
from itertools import groupby, takewhile

from service.mail.parse.attributions import announces_forward
from service.mail.parse.lines import Line, Role

_FEW_LINES = 3


def doubtful_paragraphs(lines: list[Line]) -> Iterator[list[str]]:
    has_typed = any(text and role is Role.NEW for text, role in lines)
    yield from _short(_paragraphs(lines, Role.DOUBTFUL), _FEW_LINES)
    yield from _short(_paragraphs(lines, Role.SIGNATURE), 1 if has_typed else _FEW_LINES)
    yield from _in_history(lines, has_typed)


def _in_history(lines: list[Line], has_typed: bool) -> list[list[str]]:
    """What stands in place of a deleted quote, above a marked one, or below unmarked history."""
    start = next((at for at, line in enumerate(lines) if line.role is Role.HISTORY), None)
    if start is None or any(announces_forward(line.text) for line in lines[: start + 1]):
        return []
    unmarked = list(takewhile(lambda line: line.role is not Role.QUOTE, lines[start:]))
    first = _paragraphs(unmarked, Role.HISTORY)
    if 0 < sum(map(len, first)) <= _FEW_LINES:
        return first
    return [] if has_typed else _short(_paragraphs(lines, Role.HISTORY)[-1:], _FEW_LINES)


def _paragraphs(lines: list[Line], role: Role) -> list[list[str]]:
    runs = groupby(lines, key=lambda line: bool(line.text) and line.role is role)
    return [[line.text for line in run] for is_wanted, run in runs if is_wanted]


def _short(paragraphs: list[list[str]], most_lines: int) -> list[list[str]]:
    return [paragraph for paragraph in paragraphs if len(paragraph) <= most_lines]
