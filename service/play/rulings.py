"""Ruling on one inbox row, in one transaction, exactly once."""

from collections.abc import Callable

from sqlalchemy import bindparam, exists
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from service.play.answers import answer
from service.play.commands import Command
from service.play.leases import lease, next_due, trying
from service.play.letters import Letter, route
from service.play.owed import remark
from service.play.rations import UNPROVEN_ANSWERS, approach
from service.play.request import Request
from service.play.site import Job, Site
from service.play.table import Table
from service.play.verbs import carry_out
from service.play.work import Work, working
from service.store import InboxRow, Kind, OutboxRow, Player, Seat, Way

Reader = Callable[[bytes, bool], Letter]
"""Reads a stored mail, given whether it came from the null sender."""

_WAITING = col(InboxRow.due_at).is_not(None)
_ROW = select(InboxRow).where(InboxRow.id == bindparam("id"), _WAITING).with_for_update()
SEAT_QUEUE = (
    select(InboxRow)
    .where(InboxRow.seat_id == bindparam("seat"), _WAITING)
    .order_by(col(InboxRow.id))
    .limit(2)
)
_earlier = aliased(InboxRow)
FIRST_IN_LINE = ~exists().where(
    col(_earlier.seat_id) == InboxRow.seat_id,
    col(_earlier.due_at).is_not(None),
    col(_earlier.id) < InboxRow.id,
)


def rule(site: Site, read: Reader, inbox_id: int | None = None) -> None:
    """Rule on this row, or with no id on the next whose earlier try has come to nothing."""
    if inbox_id is None:
        inbox_id = _claim_overdue(site)
        if inbox_id is None:
            return
        site.wake(Job.RULE)
    with trying(site, InboxRow, inbox_id):
        with working(site) as work:
            row = work.session.exec(_ROW, params={"id": inbox_id}).first()
            is_awaited = row and _rule(work, row, read) and row.way in (Way.LINK, Way.ACCOUNT)
        if is_awaited:
            site.wake.ruled(inbox_id)


def _rule(work: Work, row: InboxRow, read: Reader) -> bool:
    request = _request(work, row)
    if request.seat:
        first, *later = work.session.exec(SEAT_QUEUE, params={"seat": row.seat_id})
        if first is not row:
            return False  # the ruling on the earlier row will wake this one
        for successor in later:
            work.wake(Job.RULE, successor)
        request.seat.revision += 1
    if row.raw is not None:
        letter = read(row.raw, row.null_sender)
        if route(request, letter):
            answer(request, letter.message_id)
    else:
        assert row.verb
        if request.sender and request.proven and row.way != Way.SERVICE:
            request.sender.has_answered = True
        carry_out(request, [Command(row.verb, row.text, row.text)])
        if request.answer_by_mail:
            answer(request)
    row.player_id = row.player_id or (request.sender.id if request.sender else None)
    row.remarks, row.due_at, row.error = request.remarks, None, None
    return True


def _request(work: Work, row: InboxRow) -> Request:
    request = Request(work, row.way, row.received_at, prompt=row.prompt)
    if row.match_id:
        request.table = Table.lock(work, row.match_id)
    if request.table and row.seat_id:
        request.seat = request.table.seat(row.seat_id)
        request.sender = request.seat.player
    elif row.player_id:
        request.sender = work.session.get_one(Player, row.player_id)
    if row.answers_id:
        request.answers = work.session.get_one(OutboxRow, row.answers_id)
    return request


def _claim_overdue(site: Site) -> int | None:
    with working(site) as work:
        row = next_due(work.session, InboxRow, work.now, None, FIRST_IN_LINE)
        if row and not lease(row, work.now):
            _set_aside(work, row)
    return row.id if row else None


def _set_aside(work: Work, row: InboxRow) -> None:
    """Tell the sender, and give them their time afresh. This must not touch what keeps failing."""
    row.set_aside_at = work.now
    seat = (
        work.session.get(Seat, row.seat_id, with_for_update={"of": Seat}) if row.seat_id else None
    )
    if seat is None or seat.player is None or row.way == Way.SERVICE:
        return
    if approach(work.session, seat.player, UNPROVEN_ANSWERS, work.now) is not None:
        work.owe(seat.player, Kind.NOTICE, remark("set-aside"))
        if seat.clock_from:
            spent = (work.now - seat.clock_from).total_seconds()
            seat.extra_seconds = max(seat.extra_seconds, spent)
