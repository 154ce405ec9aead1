"""`resign`, `end`, and the host's `cancel`."""

from service.actions.request import Request
from service.matches import life_cycle
from service.messages import events, notices
from service.players.lookup import UNDER_WAY
from service.store import MailKind, Way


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


def end(request: Request, _: str) -> None:
    match, seat = request.playing()
    is_news = not seat.wants_end
    is_first = not any(other.wants_end for other in match.players)
    seat.wants_end = True
    if is_news:
        match.log(events.WantsEnd(), seat)
    undecided = [other for other in match.people if not (other.wants_end or other.plays_itself)]
    if not undecided:
        life_cycle.finish(match, "agreed")
        return
    if is_first:
        for other in undecided:
            match.notify(other, MailKind.NOTICE, notices.EndProposed(name=seat.name))
    request.answer(notices.EndAwaits(names=[other.name for other in undecided]))


def cancel(request: Request, _: str) -> None:
    assert request.match
    if request.match.row.status in UNDER_WAY:
        life_cycle.cancel(request.match, notices.CancelledByHost())
