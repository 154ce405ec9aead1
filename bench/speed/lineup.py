"""Starting the sides of a comparison, as far as this machine can."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, ExitStack
from typing import TypeVar

from bench.speed.figures import Unavailable, skipped
from bench.speed.sites import Ghostpost, embedded, production

Side = TypeVar("Side")

SHAPES: Mapping[str, Callable[[], AbstractContextManager[Ghostpost]]] = {
    "embedded": embedded,
    "production": production,
}


class Lineup(ExitStack):
    """Stops them all on exit. `absent` has a row of the table for each that cannot run here."""

    def __init__(self) -> None:
        super().__init__()
        self.absent: list[str] = []

    def start(
        self, sides: Mapping[str, Callable[[], AbstractContextManager[Side]]]
    ) -> dict[str, Side]:
        started = {}
        for name, side in sides.items():
            try:
                started[name] = self.enter_context(side())
            except Unavailable as why:
                self.absent.append(skipped(name, why))
        return started
