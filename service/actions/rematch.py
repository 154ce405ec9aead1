"""`rematch`."""

from engine import Refusal
from engine.registry import game_named
from service.actions.request import Request
from service.matches import decks
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.matches.locked import LockedMatch
from service.matches.seating import seats_at
from service.store import MatchRow, Seat, Session, Status


def standing_rematch(session: Session, match: MatchRow) -> MatchRow | None:
    again = session.get_one(MatchRow, match.rematch_id) if match.rematch_id else None
    return again if again and again.status != Status.CANCELLED else None


def rematch(request: Request, _: str) -> None:
    table, seat = request.seated(Status.FINISHED)
    tx, match = request.tx, table.match
    if tx.owes(request.player):
        # The match ended in this very mail. Its result would swallow the new match's first mail.
        tx.pass_on(seat, "rematch")
        request.remark("rematch", seat_id=seat.id, has_begun=False)
        return
    has_begun = False
    if earlier := standing_rematch(tx.session, match):
        seats = seats_at(tx.session, earlier.id)
        mine = next((each for each in seats if each.player_id == seat.player_id), None)
        if mine is None or mine.number is None:
            raise Refusal("left-out")
        has_begun = earlier.status != Status.INVITING
        tx.pass_on(mine, "join")
    else:
        again = create_match(tx, _same_again(table, seat), Creator.STARTER)
        match.rematch_id, mine = again.match.id, again.starter
        table.announce("rematch", seat)
    request.remark("rematch", seat_id=mine.id, has_begun=has_begun)


def _same_again(table: LockedMatch, asker: Seat) -> MatchPlan:
    """The same order of play, counted from whoever asks, since the first seat is the starter's."""
    match, players = table.match, table.players
    first = players.index(asker)
    options = dict(match.options)
    for option in game_named(match.game).options:
        if option.orders_seats and option.name in options:
            turned = ((int(old) - first) % len(players) for old in options[option.name].split(","))
            options[option.name] = ",".join(map(str, turned))
    if match.deck_name:
        options[decks.OPTION] = match.deck_name
    guests = [
        Guest(seat.name, bot=seat.bot, player=seat.player)
        for seat in players[first:] + players[:first]
    ]
    limit = "none" if match.turn_seconds is None else f"{match.turn_seconds}s"
    return MatchPlan(match.game, guests, options, limit, match.at_deadline)
