"""`resign`, and the host's `cancel`."""

from service.actions.request import Request
from service.matches import life_cycle
from service.messages import events, notices
from service.players.lookup import UNDER_WAY
from service.store import Way


def resign(request: Request, text: str) -> None:
    request.playing()
    if request.way == Way.MAIL:
        request.ask_first("resign")
    else:  # the page has asked already
        resign_now(request, text)


def resign_now(request: Request, _: str) -> None:
    match, seat = request.playing()
    life_cycle.resign(match, seat, events.Resigned())
    request.answer(notices.Resigned())


def cancel(request: Request, _: str) -> None:
    assert request.match
    if request.match.row.status in UNDER_WAY:
        life_cycle.cancel(request.match, notices.CancelledByHost())
