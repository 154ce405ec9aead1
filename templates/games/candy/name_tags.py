"""Players' names, cut short for where there is little room, yet never two alike."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from unicodedata import east_asian_width


def name_tags(names: Sequence[str], room: int) -> list[str]:
    """By seat. `room` counts letters, and a kanji takes the room of two."""
    starts = [_start(name, room) for name in names]
    tags = starts.copy()
    for seat, name in enumerate(names):
        alike = [other for other, start in zip(names, starts, strict=True) if start == starts[seat]]
        if len(alike) > 1:
            columns = zip(*alike, strict=False)
            shared = len(list(takewhile(lambda letters: len(set(letters)) == 1, columns)))
            tags[seat] = _telling(name, shared, room)
    return [
        f"{_start(tag, room - 1)}{seat + 1}" if tags.count(tag) > 1 else tag
        for seat, tag in enumerate(tags)
    ]


def _telling(name: str, shared: int, room: int) -> str:
    """Its first letter, and what follows the part that it shares with other names."""
    rest = name[shared:].strip()
    return f"{name[0]}…{_start(rest, room - 2)}" if rest else _start(name, room)


def _start(name: str, room: int) -> str:
    widths = accumulate(2 if east_asian_width(letter) in "WF" else 1 for letter in name)
    return name[: max(1, sum(width <= room for width in widths))].strip()
