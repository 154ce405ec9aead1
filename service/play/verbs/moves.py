"""`MOVE` and `try MOVE`."""

from dataclasses import asdict

from engine import Refusal
from service.play import course
from service.play.owed import weightier
from service.play.request import Request
from service.play.table import Table
from service.store import Kind, Seat

STALE_RULES = ("stale", "not-your-turn", "wrong-status", "left-out", "superseded", "has-resigned")
"""Refusals that are about when a move came, not about what it was."""


def move(request: Request, text: str) -> None:
    table, seat = request.playing()
    assert seat.number is not None
    # Even a move that is refused shows that its player is here.
    has_returned = course.reclaim_seat(table, seat)
    try:
        _check_timing(request, table, seat)
        table.position.check(seat.number, text)
    except Refusal:
        if has_returned:
            course.follow(table)
            request.remark("seat-back")
        raise
    if table.position.prompts[seat.number].required:
        _play_on(table, seat)
    choice = course.make_move(table, seat, text)
    seat.moved_at, seat.moved_for = request.sent_at, request.prompt
    request.moved = True
    request.kind = weightier(request.kind, Kind.RECEIPT)
    request.remark("moved", move=choice.move)


def try_move(request: Request, text: str) -> None:
    table, seat = request.playing()
    assert seat.number is not None
    try:
        request.remark("tried", choice=asdict(table.position.check(seat.number, text)))
    except Refusal as refusal:
        request.remark("tried-in-vain", line=text, rule=refusal.rule, details=refusal.details)


def _check_timing(request: Request, table: Table, seat: Seat) -> None:
    assert seat.number is not None
    prompt = table.position.prompts.get(seat.number)
    if prompt is None and request.prompt is None:
        raise Refusal("not-your-turn", waiting=table.position.waiting)
    if prompt is None or prompt.key != request.prompt:
        raise Refusal("stale")
    # A mail's Date has whole seconds.
    last = seat.moved_at if seat.moved_for == prompt.key else None
    if last and request.sent_at < last.replace(microsecond=0):
        raise Refusal("superseded")


def _play_on(table: Table, seat: Seat) -> None:
    """To move without agreeing to a proposed end is to turn it down."""
    if not seat.wants_end and any(other.wants_end for other in table.players):
        for other in table.players:
            other.wants_end = False
        table.announce("plays-on", seat)
