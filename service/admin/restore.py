"""Bringing a site back from a backup, so that nobody is timed out for the gap."""

from datetime import datetime
from pathlib import Path

from sqlalchemy import inspect, or_, text
from sqlmodel import Session, col, delete, select, update

from service.admin import console
from service.messages import notices
from service.runtime.downtime import SILENT_AFTER
from service.runtime.pending_mail import MailContent
from service.runtime.restores import note_restore
from service.runtime.transaction import service_row
from service.store import (
    IS_POST,
    Delivery,
    Heartbeat,
    MailKind,
    OutboxPause,
    OutboxRow,
    Seat,
    Store,
    backup,
)
from service.store.columns import Moment


def restore_site(store: Store, path: Path, now: datetime) -> datetime:
    """All or nothing. Returns when the backup was made. The next sweep finds the work it leaves."""
    with store.write() as session:
        _require_stopped(session, now)
        made = backup.restore(session, path)
        # This resets the count of downtime too, which is safe since every clock restarts.
        session.exec(delete(Heartbeat))
        session.exec(delete(OutboxPause))
        console.end_all(session)  # the backup may hold a session that has been ended since
        _restart_clocks(session, now)
        note_restore(session, now)
    return made


def _require_stopped(session: Session, now: datetime) -> None:
    """A running process would go on signing links with the key that the backup replaces."""
    if inspect(session.connection()).has_table("pulse"):
        last = session.scalar(text("SELECT max(at) AS at FROM pulse").columns(at=Moment))
        if last and abs(now - last) < SILENT_AFTER:
            raise backup.BackupError(
                "Ghostpost is running on this store. Restore into a new folder or database, "
                f"or if this one is empty, {SILENT_AFTER.seconds} seconds after stopping the site."
            )


def _restart_clocks(session: Session, now: datetime) -> None:
    is_unsent = col(OutboxRow.due_at).is_not(None)
    session.exec(
        update(OutboxRow)
        .where(is_unsent, or_(col(OutboxRow.kind) == MailKind.REMINDER, IS_POST))
        .values(due_at=None, delivery=Delivery.DROPPED, error="The clocks were restarted")
    )
    turns = session.exec(select(OutboxRow).where(is_unsent, OutboxRow.kind == MailKind.TURN)).all()
    for turn in turns:  # It may have gone out, and been answered, after the backup was made.
        content = MailContent.of(turn)
        content.notices.append(notices.Restored())
        turn.content = content.to_json()
    on_their_way = {(turn.nonce, turn.prompt) for turn in turns}
    is_waited_for = or_(col(Seat.awaited).is_not(None), col(Seat.clock_from).is_not(None))
    for seat in session.exec(select(Seat).where(is_waited_for)).all():
        seat.clock_from = seat.due_at = None
        seat.extra_seconds = seat.tries = 0
        if seat.awaited:  # An invitation's one reminder is never sent twice.
            seat.reminders = 0
        # A turn that is still in the outbox starts the clock when it is sent.
        if (seat.asked_in, seat.awaited) not in on_their_way:
            about = {"match_id": seat.match_id, "seat_id": seat.id, "prompt": seat.awaited}
            session.add(service_row(now, "restart", **about))
