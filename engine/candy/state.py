"""A position. Kids are indexes into the deck, and piles are drawn from the front.

An `index` along the street counts from 0. A `place`, which is what players see, counts from 1.
"""

from dataclasses import dataclass
from typing import Final, Literal

from engine.candy.pieces import CRAVINGS, Craving
from engine.game import Json

BEST: Final = "best"

Phase = Literal["keep", "ghost", "haunt", "choose", "over"]
Plan = tuple[int | Literal["best"], ...]


@dataclass(frozen=True)
class Ghost:
    seat: int
    value: int

    def json(self) -> Json:
        return {"seat": self.seat, "value": self.value}


@dataclass(frozen=True)
class Place:
    """The last of `ghosts` is on top."""

    kid: int
    ghosts: tuple[Ghost, ...] = ()
    treats: tuple[str, ...] = ()


@dataclass(frozen=True)
class Player:
    """`calls` counts the player's turns and questions, and so keeps their prompt keys apart."""

    card: int
    hands: tuple[tuple[int, ...], ...]
    drawn: tuple[str, ...] = ()
    keeping: tuple[str, ...] = ()
    sealed: tuple[int, ...] = ()
    plan: Plan = ()
    treats: tuple[str, ...] = ()
    kids: tuple[int, ...] = ()
    calls: int = 0

    @property
    def craving(self) -> Craving:
        return CRAVINGS[self.card]

    @property
    def has_sealed(self) -> bool:
        return bool(self.sealed or self.keeping)


@dataclass(frozen=True)
class Turn:
    """A revealed ghost, the kid drawn to settle its tie, and the index that it haunted."""

    ghost: Ghost
    drew: int | None = None
    haunted: int | None = None


@dataclass(frozen=True)
class Question:
    """The ability of the kid at `index` waits for `seat`."""

    seat: int
    index: int


@dataclass(frozen=True)
class State:
    """`opening` is the street as the round began. Of `turns`, the first `acted` are finished."""

    round: int
    phase: Phase
    players: tuple[Player, ...]
    street: tuple[Place | None, ...]
    stack: tuple[int, ...]
    bag: tuple[str, ...]
    discards: tuple[str, ...] = ()
    refills: int = 0
    opening: tuple[Place | None, ...] = ()
    turns: tuple[Turn, ...] = ()
    acted: int = 0
    question: Question | None = None

    @property
    def mover(self) -> int | None:
        """The seat that must haunt or choose."""
        if self.question:
            return self.question.seat
        return self.turns[self.acted].ghost.seat if self.phase == "haunt" else None

    def ghosts_to_come(self, seat: int) -> list[int]:
        """The seat's revealed ghosts that have yet to haunt."""
        turns = self.turns if self.phase in ("haunt", "choose") else ()
        return [t.ghost.value for t in turns if t.ghost.seat == seat and t.haunted is None]
