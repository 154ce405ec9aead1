"""The protocol that every game implements."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from engine.errors import BadDeck, BadSetup
from engine.options import Option, settle
from engine.phrasebook import Phrasebook

State = TypeVar("State")
Move = TypeVar("Move")
Json = dict[str, Any]


@dataclass(frozen=True)
class Setup:
    """With the moves, all that decides a match."""

    players: int
    seed: str
    options: Mapping[str, str] = field(default_factory=dict)
    deck: str | None = None
    rules: int = 1


@dataclass(frozen=True)
class Prompt:
    """A question that is open for one seat. Its key never recurs for that seat.

    The match waits for a required prompt. An optional one, such as a sealed card that may still be
    changed, closes whether or not it is answered. `bare` is the verb that a lone number stands for.
    The other players must not learn the answer to a `secret` one.
    """

    seat: int
    key: str
    kind: str
    required: bool = True
    bare: str | None = None
    secret: bool = False


@dataclass(frozen=True)
class Event:
    """Something that happened, as JSON values. `only` keeps it to one seat.

    An event to `announce`, such as a reveal, is worth a mail even to those who need not move.
    """

    kind: str
    data: Json = field(default_factory=dict)
    only: int | None = None
    announce: bool = False

    def visible_to(self, seat: int | None) -> bool:
        return self.only is None or self.only == seat


@dataclass(frozen=True)
class Step(Generic[State]):
    state: State
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Choice:
    """A legal move in canonical form, with its points where the game has them.

    `why` explains the points. Like them, it tells the mover nothing that their view does not.
    """

    move: str
    points: int | None = None
    why: Json | None = None


class Game(ABC, Generic[State, Move]):
    """The rules of one match: pure functions over immutable states.

    A state is a frozen dataclass of tuples, numbers, strings, enums and more such dataclasses,
    so that the service can keep a snapshot of it. A move is any value that compares by content.
    """

    id: ClassVar[str]
    rules: ClassVar[int]
    """The newest rules version. A match plays by `setup.rules`, which may be older."""
    players: ClassVar[range]
    options: ClassVar[tuple[Option, ...]] = ()
    verbs: ClassVar[tuple[str, ...]]
    """The lower-case words that a move can begin with, in every language."""
    state_type: ClassVar[type]
    uncovering: ClassVar[tuple[str, ...]] = ()
    """The kinds of event that show something hidden until then, which a take-back cannot undo."""

    def __init__(self, setup: Setup) -> None:
        if setup.players not in self.players:
            fewest, most = self.players[0], self.players[-1]
            raise BadSetup("player-count", count=setup.players, fewest=fewest, most=most)
        if not 1 <= setup.rules <= self.rules:
            raise BadSetup("unknown-rules", rules=setup.rules, newest=self.rules)
        self.setup = setup
        self.chosen = settle(self.options, setup.options, setup.players)

    @abstractmethod
    def start(self) -> Step[State]: ...

    @abstractmethod
    def prompts(self, state: State) -> Sequence[Prompt]:
        """At most one for each seat. A match with none is over."""

    @abstractmethod
    def parse(self, text: str) -> Move:
        """Read one line, whatever the position, or raise `UnreadableMove`."""

    @abstractmethod
    def check(self, state: State, seat: int, move: Move) -> Choice:
        """Say what the move of a seat with an open prompt comes to, or raise `IllegalMove`."""

    @abstractmethod
    def play(self, state: State, seat: int, move: Move) -> Step[State]:
        """Make a move that has passed `check`."""

    @abstractmethod
    def moves(self, state: State, seat: int) -> Sequence[Choice]:
        """Every legal move of a seat with an open prompt."""

    @abstractmethod
    def stop(self, state: State) -> Step[State]:
        """End the match where it stands: close every prompt and score."""

    @abstractmethod
    def view(self, state: State, seat: int | None) -> Json:
        """All that a seat, or with `None` a spectator, may know."""

    @abstractmethod
    def scores(self, state: State) -> Sequence[int] | None:
        """By seat, or `None` while that would give away a secret."""

    @abstractmethod
    def outcome(self, state: State) -> Sequence[tuple[int, ...]]:
        """By seat, once the match is over: score, then tie-breaks. The highest wins."""

    @staticmethod
    @abstractmethod
    def bot(view: Json, prompt: Prompt, dice: Random) -> str:
        """A good legal move. Static, so that it can know nothing but the view."""

    def check_and_play(self, state: State, seat: int, move: Move) -> tuple[Step[State], Choice]:
        """For a game to override if the two would do the same work."""
        choice = self.check(state, seat, move)
        return self.play(state, seat, move), choice

    def hints(self, state: State, seat: int, draft: str) -> Json:
        """How a half-written move can go on, for a page on which moves are tapped together."""
        return {}

    def phrasebook(self, state: State, seat: int) -> Phrasebook:
        """How a seat with an open prompt may put its move in ordinary words.

        Like a view, it must hold nothing that the seat may not know.
        """
        return Phrasebook()

    @classmethod
    def standard_deck(cls) -> str | None:
        """The deck that the game comes with, or `None` if it has no decks."""
        return None

    @classmethod
    def read_deck(cls, file: bytes) -> str:
        """Turn a host's file into the canonical text that `Setup.deck` holds."""
        raise BadDeck(f"The game {cls.id} has no decks.")
