"""The simulation's own picture of each person and match, kept apart from the service's."""

from dataclasses import dataclass, field

from bench.simulation.troubles import Span
from engine import Json, Match, Refusal


@dataclass(eq=False)
class Person:
    """One with no address is a guest, who plays by link or API alone."""

    name: str
    address: str | None
    ways: dict[str, float]
    has_hook: bool = False
    absences: list[Span] = field(default_factory=list)
    last_came_or_went: float | None = None
    # When it was written.
    newest_mail_taken: float = 0


@dataclass(eq=False)
class Turn:
    """A required prompt, from when the match first waited for it."""

    key: str
    opened_at: float
    # By "mail", "push" and "hook".
    told_at: dict[str, float] = field(default_factory=dict)


@dataclass(eq=False)
class Chair:
    """A seat. A bot's has no person."""

    table: "Table" = field(repr=False)
    number: int
    person: Person | None
    token: str | None = None
    has_push: bool = False
    turn: Turn | None = None
    misses: int = 0
    # What the person has sent: moves by the key of their prompt, and words such as "undo".
    moves: dict[str, list["Move"]] = field(default_factory=dict)
    has_said: set[str] = field(default_factory=set)
    # Where to reply, by the key of the prompt that the turn mail showed.
    turn_mails: dict[str, str] = field(default_factory=dict)
    busy_until: float = 0

    def __str__(self) -> str:
        return f"{self.person.name if self.person else 'A bot'} in {self.table.id}"

    @property
    def key(self) -> str | None:
        prompt = self.table.position.prompts.get(self.number)
        return prompt and prompt.key

    @property
    def has_resigned(self) -> bool:
        return self.number in self.table.position.resigned

    @property
    def has_moved(self) -> bool:
        return any(move.has_counted for moves in self.moves.values() for move in moves)

    @property
    def plays_itself(self) -> bool:
        return self.person is None or self.has_resigned or self.misses >= 3


@dataclass(eq=False)
class Move:
    """One move as its player meant it, however many copies of it travel."""

    chair: Chair = field(repr=False)
    key: str
    text: str
    way: str
    written_at: float
    # Put in words that the service may ask about first.
    is_loose: bool = False
    # When a copy first and last reached the service, and when one was first acknowledged.
    first_try: float | None = None
    last_try: float | None = None
    acknowledged_at: float | None = None
    has_counted: bool = False
    # The player has been told that it was not played.
    was_declined: bool = False

    def __str__(self) -> str:
        return f"{self.text!r} for {self.key} by {self.way}, of {self.chair},"

    @property
    def fits(self) -> bool:
        if self.key != self.chair.key or self.chair.has_resigned:
            return False
        try:
            self.chair.table.position.check(self.chair.number, self.text)
        except Refusal:
            return False
        return True


@dataclass(eq=False)
class Table:
    """A match, played again by the engine alone. `limit` is a turn's, in seconds."""

    id: str
    limit: float
    position: Match
    chairs: list[Chair] = field(default_factory=list)
    # The moves that stand, as a record lists them, each with the position before it.
    steps: list[tuple[Match, Json]] = field(default_factory=list)
    # Acknowledged moves that must yet count.
    owed: list[Move] = field(default_factory=list)
    # Plans that a take-back has undone, and which the service makes again.
    carried_over: list[Json] = field(default_factory=list)

    def chair_of(self, person: Person) -> Chair | None:
        return next((chair for chair in self.chairs if chair.person is person), None)
