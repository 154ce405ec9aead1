"""One inbox row as the actions see it: who asks, from which seat, and the answer so far."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from engine import Refusal
from service.commands import Command
from service.matches.locked import LockedMatch
from service.messages import refusals
from service.messages.notices import Confirm, Notice, Refused
from service.runtime.pending_mail import weightier
from service.runtime.transaction import Transaction
from service.store import MailKind, OutboxRow, Player, Seat, Status, Way
from service.text.notify_urls import hide_hooks


@dataclass
class Request:
    tx: Transaction
    way: Way
    sent_at: datetime
    inbox_id: int
    sender: Player | None = None
    match: LockedMatch | None = None
    seat: Seat | None = None
    prompt: str | None = None
    member_id: int | None = None
    # The mail of ours that this replies to, and whoever else was written to, as name and address.
    replies_to: OutboxRow | None = None
    copied: tuple[tuple[str, str], ...] = ()
    # Its token is genuine, but the mail that it replies to was pruned, or lost in a restore.
    replies_to_lost_mail: bool = False
    # False when nothing but a From line, which anyone can forge, says who is asking.
    verified: bool = True

    kind: MailKind = MailKind.NOTICE
    notices: list[Notice] = field(default_factory=list)
    to_confirm: list[Command] = field(default_factory=list)
    moved: bool = False
    # The verb of the first command that was refused. A line that is no command counts as a move.
    refused_verb: str | None = None
    # A page shows its own answer, unless that answer has to come through the mailbox.
    answer_by_mail: bool = False

    @property
    def player(self) -> Player:
        if self.sender is None:
            raise refusals.NoMatch()
        return self.sender

    def seated(self, *statuses: Status) -> tuple[LockedMatch, Seat]:
        """The match and seat, provided that the match is in one of `statuses`."""
        if not (self.match and self.seat):
            raise refusals.NoMatch()
        if self.seat.number is None:
            raise refusals.LeftOut() if self.match.row.has_begun else refusals.OffTheTable()
        if statuses and self.match.row.status not in statuses:
            raise refusals.WrongStatus(status=self.match.row.status)
        return self.match, self.seat

    def playing(self) -> tuple[LockedMatch, Seat]:
        match, seat = self.seated(Status.PLAYING, Status.SHELVED)
        if seat.resigned:
            raise refusals.HasResigned()
        return match, seat

    def answer(self, notice: Notice) -> None:
        self.notices.append(notice)

    def refuse(self, refusal: Refusal, line: str = "", verb: str = "move") -> None:
        self.kind = weightier(self.kind, MailKind.REFUSAL)
        self.refused_verb = self.refused_verb or verb
        self.answer(Refused.of(refusal, hide_hooks(line)))

    def was_refused(self, refusal: type[refusals.ServiceRefusal]) -> bool:
        return any(isinstance(each, Refused) and each.rule == refusal.kind for each in self.notices)

    def require_mailbox(self) -> None:
        """A page must not promise a mail that will not be sent."""
        if self.way != Way.MAIL and not self.player.takes_mail:
            raise refusals.YouGetNoMail()

    def ask_first(self, verb: str, text: str = "", shown: str | None = None) -> None:
        """Have the player confirm this command from their mailbox. `shown` stands for a secret."""
        if verb != "back":  # the one question that goes even to someone who said `stop`
            self.require_mailbox()
        self.to_confirm.append(Command(verb, text))
        self.answer(Confirm(verb, shown or text))
        self.answer_by_mail = True


Verb = Callable[[Request, str], None]
"""Does what a command asks, given its text, or raises a `Refusal`."""
