"""What a club asks of one of its matches: to pause, nudge, give time or seat a stand-in."""

from datetime import datetime, timedelta

from service.actions.request import Request
from service.matches import away, life_cycle
from service.messages import events, notices
from service.store import MailKind, Status


def pause_here(request: Request, until: str) -> None:
    assert request.match
    if request.match.row.status == Status.PLAYING:
        away.pause(request.match, datetime.fromisoformat(until) if until else None)


def stand_aside_here(request: Request, _: str) -> None:
    match, seat = request.seated(Status.PLAYING)
    if not seat.plays_itself:
        life_cycle.stand_aside(match, seat)


def nudge_here(request: Request, name: str) -> None:
    match, seat = request.seated(Status.PLAYING)
    if seat.waits_for_player:
        match.notify(seat, MailKind.REMINDER, notices.Nudged(name=name))


def give_here(request: Request, text: str) -> None:
    match, seat = request.seated(Status.PLAYING)
    seconds, _, name = text.partition(" ")
    if seat.waits_for_player:
        away.extend_clock(match, seat, timedelta(seconds=int(seconds)))
        match.log(events.WasGiven(giver=name, seconds=int(seconds)), seat)
