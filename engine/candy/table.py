"""A position laid out for one move: changed piece by piece, then frozen again."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.candy.deck import Deck
from engine.candy.pieces import in_order, without
from engine.candy.state import Ghost, State
from engine.candy.street import Street
from engine.chance import shuffled
from engine.game import Event, Step


class Table:
    """Lives only within one call of the game, which therefore stays a pure function."""

    def __init__(self, deck: Deck, seed: str, state: State) -> None:
        self.deck = deck
        self.seed = seed
        self.round = state.round
        self.phase = state.phase
        self.players = list(state.players)
        self.places = list(state.street)
        self.street = Street(deck, self.places)
        self.stack = list(state.stack)
        self.bag = list(state.bag)
        self.discards = list(state.discards)
        self.refills = state.refills
        self.opening = state.opening
        self.turns = list(state.turns)
        self.acted = state.acted
        self.question = state.question
        self.events: list[Event] = []

    def step(self) -> Step[State]:
        state = State(
            round=self.round,
            phase=self.phase,
            players=tuple(self.players),
            street=tuple(self.places),
            stack=tuple(self.stack),
            bag=tuple(self.bag),
            discards=tuple(self.discards),
            refills=self.refills,
            opening=self.opening,
            turns=tuple(self.turns),
            acted=self.acted,
            question=self.question,
        )
        return Step(state, tuple(self.events))

    @property
    def seats(self) -> range:
        return range(len(self.players))

    def tell(self, kind: str, **data: Any) -> None:
        self.events.append(Event(kind, data))

    def announce(self, kind: str, **data: Any) -> None:
        self.events.append(Event(kind, data, announce=True))

    def whisper(self, seat: int, kind: str, **data: Any) -> None:
        self.events.append(Event(kind, {"seat": seat, **data}, only=seat))

    def change_player(self, seat: int, **changes: Any) -> None:
        self.players[seat] = replace(self.players[seat], **changes)

    def change_place(self, index: int, **changes: Any) -> None:
        self.places[index] = replace(self.street[index], **changes)

    def draw(self, count: int) -> list[str]:
        """Fewer than `count` if both the bag and the discards run out."""
        if len(self.bag) < count and self.discards:
            self.refills += 1
            self.bag += shuffled(in_order(self.discards), self.seed, f"bag:{self.refills}")
            self.discards = []
        drawn, self.bag = self.bag[:count], self.bag[count:]
        return drawn

    def stash(self, seat: int, treats: Sequence[str]) -> None:
        if treats:
            self.change_player(seat, treats=in_order((*self.players[seat].treats, *treats)))

    def unstash(self, seat: int, treats: Sequence[str]) -> None:
        self.change_player(seat, treats=without(self.players[seat].treats, treats))

    def give(self, index: int, treats: Sequence[str]) -> None:
        self.change_place(index, treats=(*self.street[index].treats, *treats))

    def take(self, index: int, treats: Sequence[str]) -> list[str]:
        self.change_place(index, treats=without(self.street[index].treats, treats))
        return list(treats)

    def take_loose(self, index: int) -> list[str]:
        return self.take(index, self.street.standing(index).loose_treats)

    def land(self, index: int, ghosts: tuple[Ghost, ...], under: bool = False) -> None:
        there = self.street[index].ghosts
        under = under or self.street.standing(index).has("under")
        self.change_place(index, ghosts=ghosts + there if under else there + ghosts)

    def lift(self, index: int, count: int | None = None) -> tuple[Ghost, ...]:
        """Take off the top `count` ghosts, or all."""
        ghosts = self.street[index].ghosts
        staying = -count if count else 0
        self.change_place(index, ghosts=ghosts[:staying])
        return ghosts[staying:]
