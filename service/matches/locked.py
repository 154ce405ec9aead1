"""A match that this transaction has locked: its rows, its position and its log."""

from collections.abc import Sequence
from functools import cached_property

from sqlalchemy import bindparam
from sqlmodel import select

from engine import Event, Json, Match
from service.matches.clocks import clock_of, clock_started, plays_itself
from service.matches.positions import keep_snapshot, players_of, position_of, starter_of
from service.matches.seating import SEATS_AND_MATCH
from service.runtime.pending_mail import MailContent
from service.runtime.site import Job
from service.runtime.transaction import Transaction
from service.store import EntryKind, LogEntry, MailKind, MatchRow, Query, Seat, Status

# FOR NO KEY UPDATE on PostgreSQL, which lets a new inbox row refer to these without waiting.
_LOCK = Query(
    select(MatchRow.id).where(MatchRow.id == bindparam("match")).with_for_update(key_share=True)
)
_LOCKED = Query(SEATS_AND_MATCH.with_for_update(key_share=True, of=Seat), Seat.player)


class LockedMatch:
    def __init__(self, tx: Transaction, match: MatchRow, seats: list[Seat]) -> None:
        self.tx = tx
        self.match = match
        self.seats = seats

    @classmethod
    def lock(cls, tx: Transaction, match_id: str) -> "LockedMatch":
        """Must come before anything else in the transaction reads this match or its seats."""
        # By itself, since a query that has waited for a lock sees no seat that came meanwhile.
        tx.session.fetch(_LOCK, match=match_id)
        rows = tx.session.fetch(_LOCKED, match=match_id)
        match, seats = rows[0][1], [seat for seat, _ in rows]
        tx.session.hold([match, *seats, *(seat.player for seat in seats if seat.player)])
        return cls(tx, match, seats)

    @cached_property
    def position(self) -> Match:
        return position_of(self.tx.session, self.match, self.seats)

    @property
    def has_begun(self) -> bool:
        return self.match.last_step > 0

    @property
    def players(self) -> list[Seat]:
        return players_of(self.seats)

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.players if seat.player]

    @property
    def starter(self) -> Seat:
        return starter_of(self.seats)

    def seat(self, seat_id: int) -> Seat:
        return next(seat for seat in self.seats if seat.id == seat_id)

    def advance(self, kind: EntryKind, position: Match, **move: object) -> None:
        """Log the step that led to `position`, and make it the match's position."""
        self._log(kind, position.events, **move)
        self.position = position
        keep_snapshot(self.match, position)

    def announce(self, kind: str, seat: Seat | None = None, /, **data: object) -> None:
        """Log one of the service's own events."""
        who = {"seat": seat.number, "name": seat.name} if seat else {}
        self._log(EntryKind.SERVICE, [Event(kind, who | data)])

    def confide(self, kind: str, seat: Seat, /, **data: object) -> None:
        self._log(EntryKind.SERVICE, [Event(kind, data, only=seat.number)])

    def changed(self) -> None:
        """Let open pages know of a change that everyone may see."""
        self.match.revision += 1
        self.match.changed_at = self.tx.now

    def tell(self, seat: Seat, kind: MailKind, *remarks: Json) -> None:
        if seat.player:
            self.tx.owe(seat.player, kind, *remarks, about=(self, seat))

    def ask(self, seat: Seat) -> None:
        """Put the open prompt to whoever answers for this seat."""
        if plays_itself(seat):
            seat.due_at = self.tx.now
            self.tx.wake(Job.ALARM, seat)
        elif seat.player and seat.player.takes_mail:
            self.tell(seat, MailKind.TURN)  # the outbox starts the clock
        elif seat.clock_from is None:
            self.start_clock(seat)

    def start_clock(self, seat: Seat) -> None:
        started = clock_started(self.match, seat, self.tx.uptime.downtime, self.tx.now)
        for column, value in started.items():
            setattr(seat, column, value)

    def reschedule(self, seat: Seat) -> None:
        """Call after a change to anything that a running clock depends on."""
        if seat.clock_from and not plays_itself(seat):
            clock = clock_of(self.match, seat, self.tx.uptime.downtime, self.tx.now)
            seat.due_at = clock.next_due(seat.reminders)

    def stamp(
        self, seat: Seat, kind: MailKind, nonce: str, content: MailContent
    ) -> dict[str, object]:
        """Fix what a mail will show, however much later it is rendered. Gives its row's columns."""
        entry, prompt = self.match.last_entry, None
        if self.match.status in (Status.PLAYING, Status.SHELVED) and seat.number is not None:
            prompt = None if seat.resigned else self.position.prompts.get(seat.number)
        content.status = self.match.status
        content.news_from, content.talk_from = seat.news_from, seat.talk_from
        content.notes_from = seat.notes_from if kind == MailKind.TURN else entry + 1
        if kind != MailKind.REMINDER:  # which may be dropped, and its talk with it
            seat.talk_from = entry + 1
        if kind == MailKind.TURN:
            seat.asked_in, seat.notes_from = nonce, entry + 1
        key = prompt.key if prompt else None
        return {"match_id": self.match.id, "seat_id": seat.id, "entry": entry, "prompt": key}

    def _log(self, kind: EntryKind, events: Sequence[Event], **move: object) -> None:
        self.match.last_entry += 1
        if any(event.only is None for event in events):
            self.changed()
        self.tx.session.insert(
            LogEntry,
            match_id=self.match.id,
            number=self.match.last_entry,
            kind=kind,
            at=self.tx.now,
            events=[{"kind": each.kind, "data": each.data, "only": each.only} for each in events],
            **move,
        )
