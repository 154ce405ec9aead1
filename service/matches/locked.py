"""A match that this transaction has locked: its rows, its position and its log."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sqlalchemy import bindparam, insert
from sqlalchemy.orm.attributes import set_committed_value
from sqlmodel import col, select

from engine import Event, Match
from service.matches.clocks import clock_of, start_clock
from service.matches.positions import keep_snapshot, position_of
from service.messages.events import ServiceEvent
from service.messages.notices import Notice
from service.runtime.transaction import Transaction
from service.store import EntryKind, LogEntry, MailKind, MatchRow, Seat

# FOR NO KEY UPDATE on PostgreSQL, which lets a new inbox row refer to these at once.
_LOCKED_MATCH = select(MatchRow).filter_by(id=bindparam("match")).with_for_update(key_share=True)
_LOCKED_SEATS = (
    select(Seat)
    .filter_by(match_id=bindparam("match"))
    .order_by(col(Seat.id))
    .with_for_update(key_share=True, of=Seat)
)
_ADD_ENTRY = insert(LogEntry)


class LockedMatch:
    def __init__(self, tx: Transaction, row: MatchRow) -> None:
        self.tx = tx
        self.row = row

    @classmethod
    def lock(cls, tx: Transaction, match_id: str) -> "LockedMatch":
        """Must come before anything else in the transaction reads this match or its seats."""
        row = tx.session.exec(_LOCKED_MATCH, params={"match": match_id}).one()
        # A second query, since one that has waited for a lock sees no seat that came meanwhile.
        locked = tx.session.exec(_LOCKED_SEATS, params={"match": match_id})
        set_committed_value(row, "seats", locked.all())
        return cls(tx, row)

    @cached_property
    def position(self) -> Match:
        return position_of(self.tx.session, self.row)

    @property
    def seats(self) -> list[Seat]:
        return self.row.seats

    @property
    def players(self) -> list[Seat]:
        return self.row.players

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.players if seat.player]

    @property
    def starter(self) -> Seat:
        return self.row.starter

    def advance(self, kind: EntryKind, position: Match, **move: Any) -> None:
        """Log the step that led to `position`, and make it the match's position."""
        self._log(kind, position.events, **move)
        self.set_position(position)

    def set_position(self, position: Match) -> None:
        """As of the log's last entry."""
        self.position = position
        keep_snapshot(self.row, position)
        self._note_prompts()

    def log(self, event: ServiceEvent, seat: Seat | None = None) -> None:
        who = {"seat": seat.number, "name": seat.name} if seat else {}
        self._log(EntryKind.SERVICE, [Event(event.kind, who | event.values())])

    def log_private(self, event: ServiceEvent, seat: Seat) -> None:
        self._log(EntryKind.SERVICE, [Event(event.kind, event.values(), only=seat.number)])

    def changed(self) -> None:
        """Let open pages know of a change that everyone may see."""
        self.row.revision += 1
        self.row.changed_at = self.tx.now

    def notify(self, seat: Seat, kind: MailKind, *notices: Notice) -> None:
        if seat.player:
            self.tx.notify(seat.player, kind, *notices, seat=seat)
            self._note_prompts()

    def ask(self, seat: Seat) -> None:
        """Put the open prompt to whoever answers for this seat."""
        if seat.clock_from is None:  # a running clock means that it was posted before
            self.tx.post(seat, MailKind.TURN)
        if seat.plays_itself:
            seat.due_at = self.tx.now
            self.tx.wake_for(seat)
        elif seat.player and seat.player.takes_mail:
            self.notify(seat, MailKind.TURN)  # the outbox starts the clock
        elif seat.clock_from is None:
            self.start_clock(seat)

    def start_clock(self, seat: Seat) -> None:
        start_clock(self.row, seat, self.tx.downtime, self.tx.now)

    def reschedule(self, seat: Seat) -> None:
        """Call after a change to anything that a running clock depends on."""
        if seat.clock_from and not seat.plays_itself:
            clock = clock_of(self.row, seat, self.tx.downtime, self.tx.now)
            seat.due_at = clock.next_due(seat.reminders)

    def _note_prompts(self) -> None:
        for number, seat in enumerate(self.players if self.row.has_begun else ()):
            prompt = self.position.prompts.get(number)
            self.tx.prompts[seat.id] = prompt.key if prompt else None

    def _log(self, kind: EntryKind, events: Sequence[Event], **move: Any) -> None:
        self.row.last_entry += 1
        if any(event.only is None for event in events):
            self.changed()
        stored = [{"kind": each.kind, "data": each.data, "only": each.only} for each in events]
        place = {"match_id": self.row.id, "number": self.row.last_entry}
        entry = {**place, "kind": kind, "at": self.tx.now, "events": stored, **move}
        self.tx.session.connection().execute(_ADD_ENTRY, entry)
