"""What a reply answers, and what reading it yields."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine import Choice, Match, Phrasebook, Refusal


@dataclass(frozen=True)
class Context:
    """What a reply answers."""

    position: Match | None = None
    seat: int | None = None
    """Given only while the prompt that is answered is open. Without it a move needs notation."""
    is_invited: bool = False
    offered: Sequence[str] = ()
    """The moves that we asked about for this prompt, in the order lettered."""
    awaits_yes: bool = False
    """Whether we asked something else that `yes` confirms."""
    offers_to_share: bool = False
    """Whether we only offered to pass words on, which takes a clearer `yes`."""
    answers: Phrasebook | None = None
    """The words for `yes` and `no`, where that mail has its own."""
    our_text: str = ""
    """The mail that is answered."""
    writer: str = ""
    """The player's name, by which a signature is known."""

    @property
    def has_asked(self) -> bool:
        return bool(self.offered or self.answers) or self.awaits_yes or self.offers_to_share


@dataclass(frozen=True)
class Command:
    """A canonical English verb, its argument in the player's letter case, and the line as read."""

    verb: str
    text: str = ""
    line: str = ""


@dataclass(frozen=True)
class NearMiss:
    """The line that came nearest to a command. A `suggestion` is to be shown, never played."""

    line: str
    refusal: Refusal | None = None
    suggestion: str | None = None


@dataclass(frozen=True)
class Reply:
    """A sure move is among the `commands`, and may yet be refused. A likely one is never there."""

    commands: tuple[Command, ...] = ()
    miss: NearMiss | None = None
    likely: tuple[Choice, ...] = ()
    """Legal moves to ask about, best first. To an invitation they are `join` or `decline`."""
    prose: tuple[str, ...] = ()
    """The sentences that are no move, command, greeting, sign-off or signature."""
    speaks_of_game: bool = False
    """Whether the prose holds a word of the game, so that it may be a move that we missed."""
    undoes_first: bool = False
    """Whether it asks for a take-back, by more than an "oops", before it names any move."""

    @property
    def tries_to_move(self) -> bool:
        has_move = any(command.verb in ("move", "try") for command in self.commands)
        return has_move or bool(self.likely or (self.miss and self.miss.refusal))
