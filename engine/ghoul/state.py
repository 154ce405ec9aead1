"""A position."""

from dataclasses import dataclass
from enum import StrEnum

from engine.ghoul.grid import Cell
from engine.ghoul.tiles import Tile


class Ending(StrEnum):
    OUT = "out"
    DEAD = "dead"
    STALLED = "stalled"
    STOPPED = "stopped"


@dataclass(frozen=True)
class State:
    pile: tuple[Tile, ...]
    """Top first. Its order is the only secret."""
    hands: tuple[tuple[Tile, ...], ...]
    scores: tuple[int, ...]
    last_plays: tuple[tuple[Cell, ...], ...]
    """By seat, the cells filled in its latest turn."""
    table: tuple[tuple[Cell, Tile], ...] = ()
    seat: int = 0
    """Whose turn it is or, once the match is over, whose it was."""
    turn: int = 1
    idle_turns: int = 0
    yellow: int | None = None
    """The seat that drew the yellow tile."""
    ending: Ending | None = None

    @property
    def board(self) -> dict[Cell, Tile]:
        return dict(self.table)

    @property
    def hand(self) -> tuple[Tile, ...]:
        return self.hands[self.seat]
