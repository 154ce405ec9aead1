"""Ruling on one inbox row, in one transaction, exactly once."""

from collections.abc import Callable, Sequence

from sqlalchemy import bindparam, exists
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from service.actions.dispatch import carry_out
from service.actions.request import Request
from service.commands import Command
from service.inbox.incoming_mail import IncomingMail
from service.inbox.mail_answer import answer_by_mail
from service.inbox.queue import find_mail
from service.inbox.read_reply import SentText
from service.inbox.route_mail import route_mail
from service.matches.locked import LockedMatch
from service.messages import notices
from service.runtime.mail_limits import UNVERIFIED_ANSWER_LIMIT, take_unrequested_mail
from service.runtime.pending_mail import MailContent
from service.runtime.retries import count_try, lock_due, retried_on_failure
from service.runtime.site import Job, Site
from service.runtime.transaction import Transaction, transaction
from service.store import InboxRow, MailKind, OutboxRow, Player, Seat, Way

MailReader = Callable[[bytes, bool], IncomingMail]
"""Reads a stored mail, given whether it came from the null sender."""

_WAITING = col(InboxRow.due_at).is_not(None)
_LOCKED_WITH_ANSWERED = (
    select(InboxRow, OutboxRow)
    .outerjoin(OutboxRow, col(OutboxRow.id) == InboxRow.answers_id)
    .where(col(InboxRow.id) == bindparam("row"), _WAITING)
    .with_for_update(of=InboxRow)
)
_NEXT_TWO = (
    select(InboxRow.id)
    .filter_by(seat_id=bindparam("seat"))
    .where(_WAITING)
    .order_by(col(InboxRow.id))
    .limit(2)
)
_earlier = aliased(InboxRow)
_FIRST_IN_LINE = ~exists().where(
    col(_earlier.seat_id) == InboxRow.seat_id,
    col(_earlier.due_at).is_not(None),
    col(_earlier.id) < InboxRow.id,
)


def rule(site: Site, read: MailReader, sent_text: SentText, inbox_id: int | None = None) -> None:
    """Rule on this row, or with no id on the row that has been overdue longest."""
    if inbox_id is None:
        inbox_id = _claim_overdue(site)
        if inbox_id is None:
            return
        site.wake(Job.RULE)
    with retried_on_failure(site, InboxRow, inbox_id):
        with transaction(site) as tx:
            found = tx.session.exec(_LOCKED_WITH_ANSWERED, params={"row": inbox_id}).first()
            row, replies_to = found or (None, None)
            is_ruled = row and _rule(_request(tx, row, replies_to), row, read, sent_text)
        if row and is_ruled and row.way in (Way.LINK, Way.ACCOUNT):
            site.wake.ruled(inbox_id)


def next_in_line(session: Session, seat: Seat) -> Sequence[int]:
    """The ids of the first two of a seat's rows that wait for a ruling."""
    return session.connection().scalars(_NEXT_TWO, {"seat": seat.id}).all()


def _rule(request: Request, row: InboxRow, read: MailReader, sent_text: SentText) -> bool:
    tx = request.tx
    if request.seat:
        first, *later = next_in_line(tx.session, request.seat)
        if first != row.id:
            return False  # the ruling on the earlier row will wake this one
        for successor in later:
            tx.wake(Job.RULE, successor)
        request.seat.revision += 1
    if row.raw is not None:
        mail = read(row.raw, row.null_sender)
        if route_mail(request, mail, sent_text):
            answer_by_mail(request, mail.message_id)
    else:
        assert row.verb
        if request.sender and request.verified and row.way != Way.SERVICE:
            request.sender.has_answered = True
        carry_out(request, [Command(row.verb, row.text, row.text)])
        if request.answer_by_mail:
            answer_by_mail(request)
    if request.moved and request.seat:
        request.seat.moved_live_at = row.received_at if row.is_live else None
    row.player_id = row.player_id or (request.sender.id if request.sender else None)
    row.member_id = request.member_id
    row.notices = [notice.to_json() for notice in request.notices]
    row.due_at = row.error = None
    return True


def _request(tx: Transaction, row: InboxRow, replies_to: OutboxRow | None) -> Request:
    request = Request(tx, row.way, row.received_at, row.id, prompt=row.prompt)
    request.replies_to = replies_to
    if replies_to is None and row.raw is not None and row.text:
        # Someone who was erased is left in peace.
        request.replies_to_lost_mail = not find_mail(tx.session, tx.site.tokens.erased(row.text))
    request.member_id = MailContent.of(replies_to).member_id if replies_to else row.member_id
    if row.match_id:
        request.match = LockedMatch.lock(tx, row.match_id)
    if request.match and row.seat_id:
        request.seat = request.match.row.seat(row.seat_id)
        request.sender = request.seat.player
    elif row.player_id:
        request.sender = tx.session.get_one(Player, row.player_id)
    return request


def _claim_overdue(site: Site) -> int | None:
    with transaction(site) as tx:
        row = lock_due(tx.session, InboxRow, tx.now, None, _FIRST_IN_LINE)
        if row and not count_try(row, tx.now):
            _set_aside(tx, row)
    return row.id if row else None


def _set_aside(tx: Transaction, row: InboxRow) -> None:
    """Tell the sender, and restart their clock. This reads neither the mail nor the position."""
    row.set_aside_at = tx.now
    seat = tx.session.get(Seat, row.seat_id, with_for_update={"of": Seat}) if row.seat_id else None
    if seat is None or seat.player is None or row.way == Way.SERVICE:
        return
    if take_unrequested_mail(tx.session, seat.player, UNVERIFIED_ANSWER_LIMIT, tx.now) is not None:
        tx.notify(seat.player, MailKind.NOTICE, notices.SetAside())
    if seat.clock_from:
        spent = (tx.now - seat.clock_from).total_seconds()
        seat.extra_seconds = max(seat.extra_seconds, spent)
