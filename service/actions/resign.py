"""`resign`, `end`, and the host's `cancel`."""

from service.actions.request import Request
from service.matches import life_cycle
from service.matches.clocks import plays_itself
from service.players.lookup import UNDER_WAY
from service.runtime.pending_mail import remark
from service.store import MailKind, Way


def resign(request: Request, text: str) -> None:
    request.playing()
    if request.way == Way.MAIL:
        request.ask_first("resign")
    else:  # the page has asked already
        resign_now(request, text)


def resign_now(request: Request, _: str) -> None:
    table, seat = request.playing()
    life_cycle.resign(table, seat, "resigned")
    request.remark("resigned")


def end(request: Request, _: str) -> None:
    table, seat = request.playing()
    is_news = not seat.wants_end
    is_first = not any(other.wants_end for other in table.players)
    seat.wants_end = True
    if is_news:
        table.announce("wants-end", seat)
    undecided = [other for other in table.people if not (other.wants_end or plays_itself(other))]
    if not undecided:
        life_cycle.finish(table, "agreed")
        return
    if is_first:
        for other in undecided:
            table.tell(other, MailKind.NOTICE, remark("end-proposed", name=seat.name))
    request.remark("end-awaits", names=[other.name for other in undecided])


def cancel(request: Request, _: str) -> None:
    assert request.table
    if request.table.match.status in UNDER_WAY:
        life_cycle.cancel(request.table, remark("cancelled-by-host"))
