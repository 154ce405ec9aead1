"""What pruning does alike to the inbox and outbox rows of a match, a club or a stranger."""

from datetime import datetime
from typing import Any, TypeVar

from sqlalchemy import and_, or_
from sqlmodel import Session, col, delete, literal, select, update

from service.messages import notices
from service.runtime.pending_mail import MailContent
from service.store import IS_MAIL, Club, Delivery, InboxRow, MatchRow, OutboxRow, Player, Way

Row = TypeVar("Row", MatchRow, Club, Player)

_NO_MATCH = {"match_id": None, "seat_id": None, "prompt": None}


def none_of(table: Any, *conditions: Any) -> Any:
    """Not NOT EXISTS, for which PostgreSQL may choose to read the whole table."""
    first = select(literal(1)).select_from(table).where(*conditions).limit(1)
    return first.correlate_except(table).scalar_subquery().is_(None)


def is_quiet(requests: Any, mails: Any, since: datetime) -> Any:
    """None of these rows is recent, waits for a worker, or is set aside for the host."""
    is_live_request = or_(
        col(InboxRow.notices).is_(None),
        and_(col(InboxRow.received_at) >= since, col(InboxRow.way) != Way.SERVICE),
    )
    is_live_mail = or_(
        col(OutboxRow.due_at).is_not(None),
        col(OutboxRow.set_aside_at).is_not(None),
        col(OutboxRow.created_at) >= since,
        col(OutboxRow.tried_at) >= since,
    )
    return none_of(InboxRow, requests, is_live_request) & none_of(OutboxRow, mails, is_live_mail)


def lock_if(session: Session, table: type[Row], row_id: object, condition: Any) -> Row | None:
    """The full lock, under which nothing new can refer to the row. One that is in use is left."""
    this = select(table).where(col(table.id) == row_id)
    if session.exec(this.with_for_update(skip_locked=True)).first() is None:
        return None
    # A second query, which sees all that was committed before the lock was ours.
    return session.exec(this.where(condition)).first()


def forget_requests(session: Session, *which: Any) -> None:
    """A mail's fingerprint stays, since a mailbox that is read afresh delivers it again."""
    session.exec(delete(InboxRow).where(*which, col(InboxRow.way) != Way.MAIL))
    nobody = dict.fromkeys(("player_id", "member_id", "answers_id", "raw", "error"))
    ruling = [notices.Ignored(why="pruned").to_json()]
    session.exec(
        update(InboxRow).where(*which).values(**_NO_MATCH, **nobody, text="", notices=ruling)
    )


def empty_mails(session: Session, *which: Any) -> None:
    """What a mail was about goes. One that was sent can still be answered with `stop`."""
    mails = select(OutboxRow.id).where(*which)
    forget_requests(session, col(InboxRow.answers_id).in_(session.exec(mails).all()))
    was_sent = IS_MAIL & (col(OutboxRow.delivery) == Delivery.SENT)
    session.exec(delete(OutboxRow).where(*which, ~was_sent))
    content = MailContent(is_pruned=True).to_json()
    session.exec(update(OutboxRow).where(*which).values(**_NO_MATCH, entry=0, content=content))
