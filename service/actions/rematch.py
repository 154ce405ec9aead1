"""`rematch`."""

from dataclasses import replace

from sqlmodel import Session

from engine.registry import game_named
from service.actions.request import Request
from service.matches import decks
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.matches.locked import LockedMatch
from service.messages import events, notices, refusals
from service.players.lookup import UNDER_WAY
from service.players.redact import is_erased
from service.store import MatchRow, Seat, Status


def is_offered_a_rematch(session: Session, seat: Seat) -> bool:
    again = _live_rematch(session, seat.match)
    guests = again.players if again and again.status == Status.INVITING else ()
    return any(each.player_id == seat.player_id for each in guests)


def rematch(request: Request, _: str) -> None:
    match, seat = request.seated(Status.FINISHED)
    tx = request.tx
    if earlier := _live_rematch(tx.session, match.row):
        mine = next((each for each in earlier.players if each.player_id == seat.player_id), None)
        if mine is None:
            raise refusals.LeftOut() if earlier.has_begun else refusals.OffTheTable()
        tx.enqueue_for(mine, "join")
        request.answer(notices.Rematch(seat_id=mine.id, has_begun=earlier.has_begun))
        return
    plan = _same_again(match, seat)
    if tx.has_mail_for(request.player):
        # The match ended in this very mail. A player gets one mail, and that is the result.
        tx.enqueue_for(seat, "rematch")
        request.answer(notices.Rematch(seat_id=seat.id, has_begun=False))
        return
    again = create_match(tx, plan, Creator.STARTER)
    match.row.rematch_id = again.row.id
    match.log(events.Rematch(), seat)
    request.answer(notices.Rematch(seat_id=again.starter.id, has_begun=False))


def refresh_here(request: Request, _: str) -> None:
    assert request.match
    request.match.row.revision += 1  # not `changed`, which would move it up the list of matches


def _live_rematch(session: Session, match: MatchRow) -> MatchRow | None:
    again = session.get(MatchRow, match.rematch_id) if match.rematch_id else None
    return again if again and again.status in UNDER_WAY else None


def _same_again(match: LockedMatch, asker: Seat) -> MatchPlan:
    """The same order of play, counted from whoever asks, since the first seat is the starter's."""
    row, game = match.row, game_named(match.row.game)
    first = match.players.index(asker)
    turned = match.players[first:] + match.players[:first]
    seats = [seat for seat in turned if not (seat.player and is_erased(seat.player))]
    if len(seats) not in game.players:
        raise refusals.TooFewRemain()
    numbers = {str(seat.number): str(number) for number, seat in enumerate(seats)}
    options = dict(row.options)
    for option in game.options:
        if option.orders_seats and option.name in options:
            order = options[option.name].split(",")
            options[option.name] = ",".join(numbers[old] for old in order if old in numbers)
    if row.deck_name:
        options[decks.OPTION] = row.deck_name
    guests = [
        Guest(_name_of(seat), bot=seat.bot, player=seat.player, level=seat.level) for seat in seats
    ]
    limit = "none" if row.turn_seconds is None else f"{row.turn_seconds}s"
    plan = MatchPlan(row.game, guests, options, limit, row.at_deadline)
    reserve = f"{row.reserve_seconds}s" if row.reserve_seconds else ""
    return replace(plan, reserve=reserve, allows_take_backs=row.allows_take_backs)


def _name_of(seat: Seat) -> str:
    return seat.player.name if seat.player and seat.player.chose_name else seat.name
