"""`rematch`."""

from sqlmodel import Session

from engine.registry import game_named
from service.actions.request import Request
from service.matches import decks
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.matches.locked import LockedMatch
from service.messages import events, notices, refusals
from service.store import MatchRow, Seat, Status


def rematch_on_offer(session: Session, match: MatchRow) -> MatchRow | None:
    again = session.get_one(MatchRow, match.rematch_id) if match.rematch_id else None
    return again if again and again.status != Status.CANCELLED else None


def rematch(request: Request, _: str) -> None:
    match, seat = request.seated(Status.FINISHED)
    tx = request.tx
    if tx.has_mail_for(request.player):
        # The match ended in this very mail. A player gets one mail, and that is the result.
        tx.enqueue_for(seat, "rematch")
        request.answer(notices.Rematch(seat_id=seat.id, has_begun=False))
        return
    has_begun = False
    if earlier := rematch_on_offer(tx.session, match.row):
        mine = next((each for each in earlier.seats if each.player_id == seat.player_id), None)
        if mine is None or mine.number is None:
            raise refusals.LeftOut()
        has_begun = earlier.status != Status.INVITING
        tx.enqueue_for(mine, "join")
    else:
        again = create_match(tx, _same_again(match, seat), Creator.STARTER)
        match.row.rematch_id, mine = again.row.id, again.starter
        match.log(events.Rematch(), seat)
    request.answer(notices.Rematch(seat_id=mine.id, has_begun=has_begun))


def _same_again(match: LockedMatch, asker: Seat) -> MatchPlan:
    """The same order of play, counted from whoever asks, since the first seat is the starter's."""
    row, players = match.row, match.players
    first = players.index(asker)
    options = dict(row.options)
    for option in game_named(row.game).options:
        if option.orders_seats and option.name in options:
            turned = ((int(old) - first) % len(players) for old in options[option.name].split(","))
            options[option.name] = ",".join(map(str, turned))
    if row.deck_name:
        options[decks.OPTION] = row.deck_name
    guests = [
        Guest(seat.name, bot=seat.bot, player=seat.player)
        for seat in players[first:] + players[:first]
    ]
    limit = "none" if row.turn_seconds is None else f"{row.turn_seconds}s"
    return MatchPlan(row.game, guests, options, limit, row.at_deadline)
