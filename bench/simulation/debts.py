"""What the service owes, and must deliver once it has been left in peace for a while."""

from collections import deque
from collections.abc import Callable

from bench.simulation.story import MINUTE, Story
from bench.simulation.troubles import Troubles

# Enough for a mail whose sender dies three times running.
PATIENCE = 15 * MINUTE


class Debts:
    def __init__(self, story: Story, troubles: Troubles) -> None:
        self._story, self._troubles = story, troubles
        self._open: deque[tuple[float, str, str, Callable[[], object]]] = deque()

    def expect(self, kind: str, what: str, is_settled: Callable[[], object]) -> None:
        self._open.append((self._story.now, kind, what, is_settled))

    def check(self) -> float | None:
        """Returns when the oldest debt that is still open falls due."""
        while self._open:
            since, kind, what, is_settled = self._open[0]
            if not is_settled():
                due = max(since, self._troubles.calm_from) + PATIENCE
                if due <= self._story.now:
                    self._story.fail(kind, f"{what} has been owed since {since:.3f} s")
                return due
            self._open.popleft()
        return None
