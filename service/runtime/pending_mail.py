"""A mail that a transaction owes, until it becomes an outbox row."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine import Json
from service.matches.clocks import waits_for_player
from service.store import MailKind, Player, Seat

if TYPE_CHECKING:
    from service.matches.locked import LockedMatch

_WEIGHT = {kind: weight for weight, kind in enumerate(MailKind)}


def remark(kind: str, /, **details: object) -> Json:
    """Something to tell a player, as JSON. The templates word it by its kind."""
    return {"kind": kind, **details}


def weightier(first: MailKind, second: MailKind) -> MailKind:
    return max(first, second, key=_WEIGHT.__getitem__)


@dataclass
class MailContent:
    """What an outbox row holds besides its columns. Stored, so a new field needs a default."""

    remarks: list[Json] = field(default_factory=list)
    # The verbs and texts that a `yes` to this mail carries out.
    confirms: list[list[str]] = field(default_factory=list)
    in_reply_to: str | None = None
    # Sent even to a player who has said `stop`.
    insists: bool = False
    # The match's status, and the first log entries to tell, when the mail became owed.
    status: str | None = None
    news_from: int = 0
    talk_from: int = 0
    notes_from: int = 0


@dataclass
class PendingMail:
    player: Player
    kinds: set[MailKind] = field(default_factory=set)
    content: MailContent = field(default_factory=MailContent)
    about: "tuple[LockedMatch, Seat] | None" = None

    @property
    def kind(self) -> MailKind:
        # A later command of the same mail may have answered the prompt that an earlier one opened.
        asks = self.about and waits_for_player(self.about[1])
        kinds = self.kinds if asks else self.kinds - {MailKind.TURN}
        return max(kinds, key=_WEIGHT.__getitem__, default=MailKind.NOTICE)

    def add(self, kind: MailKind, about: "tuple[LockedMatch, Seat] | None") -> None:
        """Fold in another reason to write. The weightiest decides which match the mail shows."""
        if about and (self.about is None or _WEIGHT[kind] > _WEIGHT[self.kind]):
            self.about = about
        self.kinds.add(kind)
