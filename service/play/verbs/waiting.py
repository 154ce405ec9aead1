"""`away`, `back`, `nudge` and `give`."""

from datetime import datetime, timedelta

from engine import Refusal
from service.play import course
from service.play.away import allowance_left, come_back, extend_clock, go_away
from service.play.clocks import AWAY_ALLOWANCE, away_left, plays_itself, waits_for_player
from service.play.owed import remark
from service.play.players import seats_of
from service.play.rations import CHANGES_OF_MIND, NUDGES
from service.play.request import Request
from service.play.table import Table
from service.play.times import parse_duration, parse_return
from service.store import Kind, Seat, Status

_LONGEST_GIFT = timedelta(days=30)


def away(request: Request, text: str) -> None:
    work, player = request.work, request.player
    until = parse_return(text, work.now, player.zone or "UTC")
    seats = [
        seat
        for seat in seats_of(work.session, player, (Status.PLAYING,))
        if seat.number is not None and not seat.resigned
    ]
    allowances = [allowance_left(seat, work.now) for seat in seats]
    most = max(allowances, default=AWAY_ALLOWANCE)
    if until - work.now > most:
        raise Refusal("away-too-long", days_left=most.days, days=AWAY_ALLOWANCE.days)
    player.away_until = until
    for seat in seats:
        if request.table and seat is request.seat:
            _leave_table(request.table, seat, until)
        else:
            work.pass_on(seat, "away", until.isoformat())
    cut_short = sum(allowance < until - work.now for allowance in allowances)
    request.remark("away", until=until.isoformat(), cut_short=cut_short)


def away_here(request: Request, until: str) -> None:
    _leave_table(*request.seated(Status.PLAYING), datetime.fromisoformat(until))


def back(request: Request, _: str) -> None:
    player = request.player
    missed_mail = not player.takes_mail
    player.stopped = player.bounced = False
    player.away_until = None
    for seat in seats_of(request.work.session, player, (Status.PLAYING,)):
        if seat is not request.seat:
            request.work.pass_on(seat, "back", "ask" if missed_mail else "")
    # Only the match that is answered wakes. The others may be shelved for good reason.
    back_here(request, "ask" if missed_mail else "")
    request.remark("back")


def back_here(request: Request, ask_again: str) -> None:
    table, seat = request.table, request.seat
    if not (table and seat) or seat.resigned or seat.number is None:
        return
    if table.match.status not in (Status.PLAYING, Status.SHELVED):
        return
    come_back(table, seat)
    if course.reclaim_seat(table, seat):
        course.follow(table)
    elif ask_again and seat.awaited:
        table.changed()
        table.ask(seat)


def nudge(request: Request, _: str) -> None:
    table, seat = request.playing()
    work = request.work
    awaited = [other for other in _awaited_by(table, seat) if not away_left(other, work.now)]
    if not awaited:
        raise Refusal("awaited-are-away")
    if NUDGES.take(work.session, seat.id, work.now) is None:
        raise Refusal("nudged-today")
    for other in awaited:
        table.tell(other, Kind.REMINDER, remark("nudged", name=seat.name))
    request.remark("nudge-sent", names=[other.name for other in awaited])


def give(request: Request, text: str) -> None:
    table, seat = request.playing()
    gift = parse_duration(text)
    if table.match.turn_limit is None:
        raise Refusal("no-limit")
    if gift > _LONGEST_GIFT:
        raise Refusal("gift-too-long", days=_LONGEST_GIFT.days)
    awaited = _awaited_by(table, seat)
    names, seconds = [other.name for other in awaited], int(gift.total_seconds())
    for other in awaited:
        extend_clock(table, other, gift)
    table.announce("gave", seat, names=names, seconds=seconds)
    request.remark("gave", names=names, seconds=seconds)


def _leave_table(table: Table, seat: Seat, until: datetime) -> None:
    work = table.work
    was_away = away_left(seat, work.now)
    go_away(table, seat, until)
    # The others read of it in their next mail. If the match waits for this seat, none will come.
    left = away_left(seat, work.now)
    is_news = seat.awaited and left and not was_away
    if is_news and CHANGES_OF_MIND.take(work.session, seat.id, work.now) is not None:
        news = remark("player-away", name=seat.name, until=(work.now + left).isoformat())
        for other in table.people:
            if other is not seat and not plays_itself(other):
                table.tell(other, Kind.NOTICE, news)


def _awaited_by(table: Table, seat: Seat) -> list[Seat]:
    others = [other for other in table.people if other is not seat and waits_for_player(other)]
    if not others:
        raise Refusal("nobody-awaited")
    return others
