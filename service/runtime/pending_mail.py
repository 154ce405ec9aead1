"""A mail that a transaction will send, until it becomes an outbox row."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from engine import Json
from service.commands import read_command
from service.messages.notices import Notice, Refused, first, from_json
from service.runtime.quick_play import held_in_quick_play
from service.runtime.tokens import new_nonce
from service.store import MailKind, OutboxRow, Player, Seat, Standing, Status

_WEIGHT = {kind: weight for weight, kind in enumerate(MailKind)}


def weightier(first: MailKind, second: MailKind) -> MailKind:
    return max(first, second, key=_WEIGHT.__getitem__)


class Share(StrEnum):
    """Why a mail may use only part of the host's caps. No match under way needs such mail."""

    STRANGERS = "strangers"  # anyone could have caused it, and its reader has never answered
    INVITED = "invited"  # a player or the host caused it, and its reader has never answered
    UNPROVEN = "unproven"  # anyone could have caused it, but its reader is known


@dataclass
class MailContent:
    """What an outbox row holds besides its columns. Stored, so a new field needs a default."""

    notices: list[Notice] = field(default_factory=list)
    # The verbs and texts that a `yes` to this mail carries out.
    confirms: list[list[str]] = field(default_factory=list)
    # The inbox row that waits for that `yes`.
    waiting_reply: int | None = None
    # The reader as a member of the club that the mail is about.
    member_id: int | None = None
    in_reply_to: str | None = None
    refused_verb: str | None = None
    # Sent even to a player who has said `stop`.
    insists: bool = False
    # A `Share`.
    share: str | None = None
    # The match's status, and the first log entries to tell, when the mail was queued.
    status: str | None = None
    news_from: int = 0
    talk_from: int = 0
    notes_from: int = 0
    # The nonces of the pushes, any of which may take this turn mail's place.
    pushes: list[str] = field(default_factory=list)
    # What it was about has been deleted. The row stays so that `stop` works.
    is_pruned: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether it tells and asks nothing but what the match's page shows."""
        return not (self.notices or self.confirms)

    @classmethod
    def of(cls, row: OutboxRow) -> "MailContent":
        stored = dict(row.content)
        content = cls(from_json(stored.pop("remarks", ())), **stored)
        if not content.refused_verb and (refused := first(Refused, content.notices)):
            # Release 0.1.0 stored only the line.
            command = read_command(refused.line, None)
            content.refused_verb = command.verb if command else "move"
        return content

    def to_json(self) -> Json:
        stored = dict(vars(self))
        stored["remarks"] = [notice.to_json() for notice in stored.pop("notices")]
        return {name: value for name, value in stored.items() if value}


@dataclass
class PendingMail:
    """All that one transaction has to tell one player."""

    player: Player
    kinds: set[MailKind] = field(default_factory=set)
    content: MailContent = field(default_factory=MailContent)
    seat: Seat | None = None

    @property
    def kind(self) -> MailKind:
        # A later command of the same mail may have answered the prompt that an earlier one opened.
        asks = self.seat and self.seat.waits_for_player
        kinds = self.kinds if asks else self.kinds - {MailKind.TURN}
        return max(kinds, key=_WEIGHT.__getitem__, default=MailKind.NOTICE)

    def share(self, counted_as: Share | None) -> Share | None:
        """Mail that follows an invitation to a stranger, such as its reminder, counts as one."""
        if self.kind in (MailKind.RECEIPT, MailKind.REVEAL, MailKind.TURN, MailKind.RESULT):
            return None
        is_invited = self.kind == MailKind.INVITATION or (
            self.seat is not None and self.seat.standing != Standing.JOINED
        )
        return counted_as or (
            Share.INVITED if is_invited and not self.player.has_answered else None
        )

    def add(self, kind: MailKind, seat: Seat | None) -> None:
        """Add another reason to write. The weightiest decides which match the mail shows."""
        if seat and (self.seat is None or _WEIGHT[kind] > _WEIGHT[self.kind]):
            self.seat = seat
        self.kinds.add(kind)

    def columns(self, now: datetime, prompt: str | None) -> dict[str, Any]:
        """The values for its outbox row. The seat notes what the mail will have shown."""
        nonce, kind = new_nonce(), self.kind
        row = {
            "nonce": nonce,
            "kind": kind,
            "player_id": self.player.id,
            "address": self.player.address,
            "created_at": now,
            "due_at": now,
        }
        if self.seat:
            row |= self._show_match(self.seat, nonce, prompt)
            if self.content.is_plain:
                row |= held_in_quick_play(kind, self.seat, now)
        return row | {"content": self.content.to_json()}

    def _show_match(self, seat: Seat, nonce: str, prompt: str | None) -> dict[str, Any]:
        """Fix what the mail will show of the match, however much later it is rendered."""
        match, content, kind = seat.match, self.content, self.kind
        next_entry, is_turn = match.last_entry + 1, kind == MailKind.TURN
        content.status = match.status
        content.news_from, content.talk_from = seat.news_from, seat.talk_from
        content.notes_from = seat.notes_from if is_turn else next_entry
        if kind != MailKind.REMINDER:  # which may be dropped, and its talk with it
            seat.talk_from = next_entry
        if is_turn:
            seat.asked_in, seat.notes_from = nonce, next_entry
        may_move = match.status in (Status.PLAYING, Status.SHELVED) and not seat.resigned
        return {
            "match_id": match.id,
            "seat_id": seat.id,
            "entry": match.last_entry,
            "prompt": prompt if may_move else None,
        }
