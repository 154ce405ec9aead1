"""Deleting a match that nobody played, and compacting one that is finished."""

from datetime import datetime
from typing import Any

from sqlalchemy import and_, or_
from sqlmodel import Session, col, delete, func, select

from service.jobs.old_rows import empty_mails, forget_requests, is_quiet, lock_if, none_of
from service.runtime.site import Site
from service.store import (
    IS_POST,
    Channel,
    Delivery,
    EntryKind,
    Fixture,
    InboxRow,
    LogEntry,
    MatchRow,
    OutboxRow,
    Seat,
    Status,
    Way,
)

_ID, _STATUS = col(MatchRow.id), col(MatchRow.status)
_PEOPLE = select(func.count()).where(
    Seat.match_id == _ID, col(Seat.number).is_not(None), ~col(Seat.bot)
)
_IS_UNPLAYED = and_(
    or_(
        _STATUS.in_((Status.CANCELLED, Status.SHELVED)),
        # A result between people counts in their tally, and bots alone play for the record.
        and_(_STATUS == Status.FINISHED, _PEOPLE.scalar_subquery() == 1),
    ),
    none_of(Fixture, Fixture.match_id == _ID),
    none_of(
        LogEntry,
        LogEntry.match_id == _ID,
        LogEntry.kind == EntryKind.MOVE,
        col(LogEntry.made_by).is_(None),
    ),
)
# The page behind a mail's link to confirm goes on showing its answer.
_IS_SPENT = or_(col(InboxRow.way) == Way.MAIL, col(InboxRow.answers_id).is_(None))
_IS_COMPACT = col(MatchRow.snapshot).is_(None) & none_of(
    InboxRow, InboxRow.match_id == _ID, _IS_SPENT
)
_CAN_SHRINK = and_(_STATUS == Status.FINISHED, ~_IS_COMPACT)


def is_due(since: datetime) -> Any:
    return and_(
        col(MatchRow.changed_at) < since,
        or_(_CAN_SHRINK, _IS_UNPLAYED),
        is_quiet(InboxRow.match_id == _ID, OutboxRow.match_id == _ID, since),
    )


def prune_or_compact(site: Site, match_id: str, since: datetime) -> None:
    with site.store.write(durable=False) as session:
        if match := lock_if(session, MatchRow, match_id, is_due(since)):
            if session.exec(select(MatchRow.id).filter_by(id=match_id).where(_IS_UNPLAYED)).first():
                _delete(session, match)
            else:
                _compact(session, match)


def _compact(session: Session, match: MatchRow) -> None:
    """The seats, the log and what each mail said stay: links, replays and replies rest on them."""
    match.snapshot = match.snapshot_format = None
    forget_requests(session, InboxRow.match_id == match.id, _IS_SPENT)
    session.exec(delete(OutboxRow).where(col(OutboxRow.match_id) == match.id, IS_POST))
    sent = select(OutboxRow).filter_by(match_id=match.id, delivery=Delivery.SENT)
    for mail in session.exec(sent).all():
        mail.content = {key: each for key, each in mail.content.items() if key != "in_reply_to"}


def _delete(session: Session, match: MatchRow) -> None:
    for seat in match.seats:
        only_here = Channel.player_id == seat.player_id, Channel.seat_nonce == seat.nonce
        for channel in session.exec(select(Channel).where(*only_here)).all():
            channel.close()
    forget_requests(session, InboxRow.match_id == match.id)
    empty_mails(session, OutboxRow.match_id == match.id)
    session.exec(delete(LogEntry).where(col(LogEntry.match_id) == match.id))
    session.exec(delete(Seat).where(col(Seat.match_id) == match.id))
    session.exec(delete(MatchRow).filter_by(id=match.id))
