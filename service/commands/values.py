"""What reading a reply yields."""

from dataclasses import dataclass

from engine import Choice, Refusal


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

    @property
    def tries_to_move(self) -> bool:
        has_move = any(command.verb in ("move", "try") for command in self.commands)
        return has_move or bool(self.likely or (self.miss and self.miss.refusal))
