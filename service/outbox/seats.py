"""What becomes of a seat's clock and its unread talk when a mail goes, waits or fails."""

from datetime import timedelta
from typing import Any, cast

from sqlalchemy import bindparam
from sqlalchemy.orm import joinedload
from sqlmodel import Session, col, select

from service.matches import clocks
from service.messages import events
from service.runtime.pending_mail import MailContent
from service.runtime.transaction import Transaction
from service.store import IS_MAIL, EntryKind, LogEntry, MailKind, OutboxRow, Seat

_LOCKED_SEAT = (
    select(Seat)
    .filter_by(id=bindparam("seat"))
    .options(joinedload(cast(Any, Seat.match), innerjoin=True))
    .with_for_update(of=Seat, key_share=True)
)


def locked_seat(tx: Transaction, row: OutboxRow) -> Seat:
    return tx.session.exec(_LOCKED_SEAT, params={"seat": row.seat_id}).one()


def asks(row: OutboxRow, seat: Seat) -> bool:
    """Whether this is a turn mail, and its turn is still open."""
    return row.kind == MailKind.TURN and seat.waits_for_player and seat.awaited == row.prompt


def start_clock(tx: Transaction, row: OutboxRow, seat: Seat) -> None:
    if asks(row, seat) and seat.clock_from is None:
        clocks.start_clock(seat.match, seat, tx.downtime, tx.now)


def stop_clock(tx: Transaction, row: OutboxRow) -> bool:
    """For a mail that is to go again: if it started a clock, it will start that clock afresh."""
    if row.kind != MailKind.TURN or row.tried_at is None:
        return False
    seat = locked_seat(tx, row)
    if seat.clock_from and seat.clock_from >= row.tried_at and asks(row, seat):
        clocks.unstart_clock(seat, tx.now)
        return True
    return False


def extend_clock(tx: Transaction, row: OutboxRow, wait: timedelta) -> None:
    """The player is not charged for the time that this mail waits. Only a seat's first counts.

    A reminder never does, or one that is refused for good would stop the clock for good.
    """
    if row.seat_id is None or row.kind == MailKind.REMINDER:
        return
    earlier = select(OutboxRow.id).where(
        IS_MAIL,
        OutboxRow.player_id == row.player_id,
        OutboxRow.seat_id == row.seat_id,
        col(OutboxRow.id) < row.id,
        col(OutboxRow.due_at).is_not(None),
        OutboxRow.deferrals > 0,
        OutboxRow.kind != MailKind.REMINDER,
    )
    if not tx.session.exec(earlier).first():
        seat = locked_seat(tx, row)
        if seat.clock_from:
            seat.extra_seconds += wait.total_seconds()


def carries_talk(session: Session, row: OutboxRow) -> bool:
    """Whether it holds others' talk or the player's notes, which no later mail repeats."""
    if row.seat_id is None:
        return False
    content, reader = MailContent.of(row), session.get_one(Seat, row.seat_id).number
    entries = select(LogEntry).where(
        LogEntry.match_id == row.match_id,
        col(LogEntry.number).between(min(content.talk_from, content.notes_from), row.entry),
        LogEntry.kind == EntryKind.SERVICE,
    )
    return any(
        (entry.number >= content.talk_from and event["data"]["seat"] != reader)
        if event["kind"] == events.Say.kind
        else (entry.number >= content.notes_from and event["only"] == reader)
        for entry in session.exec(entries).all()
        for event in entry.events
        if event["kind"] in (events.Say.kind, events.Note.kind)
    )


def leave_talk_unread(tx: Transaction, row: OutboxRow) -> None:
    """For a mail that will never arrive: the seat's next mail carries its talk."""
    if row.seat_id:
        seat, content = locked_seat(tx, row), MailContent.of(row)
        if carries_talk(tx.session, row):
            seat.talk_from = min(seat.talk_from, content.talk_from)
            seat.notes_from = min(seat.notes_from, content.notes_from)
