"""What all parts of a simulation share: true time, chance, and a digest of all that happens."""

import hashlib
import heapq
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from random import Random
from typing import NoReturn, TextIO, TypeVar

MINUTE, HOUR, DAY = 60, 3600, 86400

# The ways in which a promise is broken.
LOST, REPEATED, LEAKED = "Lost", "Repeated", "Leaked"
UNTOLD, UNFAIR, WRONG_END, ERROR = "Untold", "Unfair", "Wrong ending", "Error"

Option = TypeVar("Option")


class Broken(BaseException):
    """A promise was not kept. No `except Exception` in the service can swallow this."""

    def __init__(self, kind: str, how: str) -> None:
        super().__init__(f"{kind}: {how}")
        self.kind = kind


class Story:
    """`now` is in seconds since the start. The site's own clock may be wrong; this one is not."""

    def __init__(self, seed: str, trace: TextIO | None = None) -> None:
        self.seed, self.dice, self.now = seed, Random(seed), 0.0
        self.counts: Counter[str] = Counter()
        self._digest, self._trace = hashlib.sha256(), trace
        self._agenda: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def pick(self, weights: Mapping[Option, float]) -> Option:
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def within(self, seconds: float) -> float:
        return round(self.dice.uniform(0, seconds), 3)

    def after(self, seconds: float, action: Callable[..., object], *args: object) -> None:
        entry = self.now + seconds, next(self._order), partial(action, *args)
        heapq.heappush(self._agenda, entry)

    @property
    def next_at(self) -> float | None:
        return self._agenda[0][0] if self._agenda else None

    def take_next(self) -> Callable[[], object]:
        return heapq.heappop(self._agenda)[2]

    def tell(self, line: str, content: bytes = b"") -> None:
        line = f"{self.now:.3f} {line}\n"
        self._digest.update(line.encode() + content)
        if self._trace:
            self._trace.write(line)

    def fail(self, kind: str, how: str) -> NoReturn:
        raise Broken(kind, f"{how}, at {self.now:.3f} s")

    @property
    def moves(self) -> int:
        return sum(count for name, count in self.counts.items() if name.startswith("Moves by"))

    @property
    def digest(self) -> str:
        return self._digest.hexdigest()
