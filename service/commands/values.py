"""What reading a reply yields."""

from dataclasses import dataclass

from engine import Refusal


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
    commands: tuple[Command, ...] = ()
    miss: NearMiss | None = None
