"""`away` and `back`."""

from datetime import datetime

from service.actions.request import Request
from service.matches import life_cycle
from service.matches.away import allowance_left, come_back, go_away
from service.matches.clocks import AWAY_ALLOWANCE, away_left
from service.matches.locked import LockedMatch
from service.messages import notices, refusals
from service.players.lookup import seats_of
from service.runtime.mail_limits import CHANGE_OF_MIND_LIMIT
from service.store import MailKind, Seat, Status
from service.text.dates import parse_return


def away(request: Request, text: str) -> None:
    tx, player = request.tx, request.player
    until = parse_return(text, tx.now, player.zone or "UTC")
    seats = [
        seat
        for seat in seats_of(tx.session, player, (Status.PLAYING,))
        if seat.number is not None and not seat.resigned
    ]
    allowances = [allowance_left(seat, tx.now) for seat in seats]
    most = max(allowances, default=AWAY_ALLOWANCE)
    if until - tx.now > most:
        raise refusals.AwayTooLong(days_left=most.days, days=AWAY_ALLOWANCE.days)
    player.away_until = until
    for seat in seats:
        if request.match and seat is request.seat:
            _go_away(request.match, seat, until)
        else:
            tx.enqueue_for(seat, "away", until.isoformat())
    cut_short = sum(allowance < until - tx.now for allowance in allowances)
    request.answer(notices.Away(until=until.isoformat(), cut_short=cut_short))


def away_here(request: Request, until: str) -> None:
    _go_away(*request.seated(Status.PLAYING), datetime.fromisoformat(until))


def back(request: Request, _: str) -> None:
    player = request.player
    missed_mail = not player.takes_mail
    player.stopped = player.bounced = False
    player.away_until = None
    for seat in seats_of(request.tx.session, player, (Status.PLAYING,)):
        if seat is not request.seat:
            request.tx.enqueue_for(seat, "back", "ask" if missed_mail else "")
    # Only the match that is answered wakes. The others may be shelved for good reason.
    back_here(request, "ask" if missed_mail else "")
    request.answer(notices.Back())


def back_here(request: Request, ask_again: str) -> None:
    match, seat = request.match, request.seat
    if not (match and seat) or seat.resigned or seat.number is None:
        return
    if match.row.status not in (Status.PLAYING, Status.SHELVED):
        return
    come_back(match, seat)
    if life_cycle.reclaim_seat(match, seat):
        life_cycle.update_prompts(match)
    elif ask_again and seat.awaited:
        match.changed()
        match.ask(seat)


def _go_away(match: LockedMatch, seat: Seat, until: datetime) -> None:
    tx = match.tx
    was_away = away_left(seat, tx.now)
    go_away(match, seat, until)
    # The others read of it in their next mail. If the match waits for this seat, none will come.
    left = away_left(seat, tx.now)
    is_news = seat.awaited and left and not was_away
    if is_news and CHANGE_OF_MIND_LIMIT.take(tx.session, seat.id, tx.now) is not None:
        news = notices.PlayerAway(name=seat.name, until=(tx.now + left).isoformat())
        for other in match.people:
            if other is not seat and not other.plays_itself:
                match.notify(other, MailKind.NOTICE, news)
