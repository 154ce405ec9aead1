"""`MOVE` and `try MOVE`."""

from dataclasses import asdict

from sqlmodel import col, select

from engine import Refusal
from service.actions.request import Request
from service.matches import life_cycle
from service.matches.locked import LockedMatch
from service.messages import notices, refusals
from service.runtime.pending_mail import weightier
from service.store import LogEntry, MailKind, Seat, Way


def move(request: Request, text: str) -> None:
    match, seat = request.playing()
    assert seat.number is not None
    # Even a move that is refused shows that its player is here.
    has_returned = life_cycle.reclaim_seat(match, seat)
    try:
        _check_timing(request, match, seat)
        position, choice = match.position.play(seat.number, text)
    except Refusal:
        if has_returned:
            life_cycle.update_prompts(match)
            request.answer(notices.SeatBack())
        raise
    life_cycle.log_move(match, seat, position, choice)
    if seat.moved_for != request.prompt or not seat.moved_at or seat.moved_at < request.sent_at:
        seat.moved_at, seat.moved_for = request.sent_at, request.prompt
    if request.way == Way.MAIL:
        request.player.count_mailed_move(match.row.game)
    request.moved = True
    request.kind = weightier(request.kind, MailKind.RECEIPT)
    request.answer(notices.Moved(move=choice.move))


def try_move(request: Request, text: str) -> None:
    match, seat = request.playing()
    assert seat.number is not None
    try:
        request.answer(notices.Tried(choice=asdict(match.position.check(seat.number, text))))
    except Refusal as refusal:
        request.answer(notices.TriedInVain(line=text, rule=refusal.rule, details=refusal.details))


def _check_timing(request: Request, match: LockedMatch, seat: Seat) -> None:
    assert seat.number is not None
    prompt = match.position.prompts.get(seat.number)
    if prompt is None and request.prompt is None:
        raise refusals.NotYourTurn(waiting=match.position.waiting)
    if request.replies_to and request.prompt is None:
        raise refusals.Unasked()
    if prompt is None or prompt.key != request.prompt:
        raise refusals.Stale()
    if seat.moved_for == prompt.key and _was_overtaken(request, seat):
        raise refusals.Superseded()


def _was_overtaken(request: Request, seat: Seat) -> bool:
    """Whether this is a mail that was written before the seat's standing move, and came after."""
    mail, last = request.replies_to, seat.moved_at
    # A mail's Date has whole seconds.
    if mail is None or last is None or request.sent_at >= last.replace(microsecond=0):
        return False
    # The sender's clock may be wrong. A move that the answered mail showed is surely earlier.
    moves_since = select(LogEntry.number).where(
        LogEntry.match_id == seat.match_id,
        LogEntry.seat == seat.number,
        col(LogEntry.number) > mail.entry,
    )
    return request.tx.session.exec(moves_since).first() is not None
