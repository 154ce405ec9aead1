"""`new`, `join`, `decline`, `invite`, `start`, `rematch`, and taking an open seat."""

import json
import re

from engine import Refusal
from engine.registry import game_named
from service.play import course, decks, lobby
from service.play.keyboard import clip
from service.play.opening import (
    DEFAULT_LIMIT,
    Asker,
    Guest,
    Plan,
    add_seat,
    check_starter,
    distinct_name,
    open_match,
)
from service.play.people import checked_address, checked_name, name_from
from service.play.players import player_at
from service.play.rations import heed
from service.play.request import Request
from service.play.seating import seats_at
from service.play.table import Table
from service.store import AtDeadline, MatchRow, Seat, Session, Standing, Status

_NAMED_ADDRESS = re.compile(r"(?P<name>[^<>]*)<(?P<address>[^<>]*)>")


def new(request: Request, text: str) -> None:
    player = request.player
    check_starter(request.work, player.address)
    if request.proven:
        heed(request.work.session, player)
    game, *words = text.split(" ")
    options = {key.lower(): value for key, _, value in (word.partition("=") for word in words)}
    bots = options.pop("bots", "0")
    if not re.fullmatch("[0-9]", bots):
        raise Refusal("bad-bots", text=clip(bots))
    friends = [
        Guest(name_from(name, address), address, language=player.language)
        for name, address in request.copied
    ]
    if not friends and bots == "0":
        raise Refusal("nobody-invited", game=game)
    plan = Plan(
        game,
        [Guest(player.name, player.address), *friends, *[Guest(bot=True)] * int(bots)],
        turn_limit=options.pop("limit", DEFAULT_LIMIT),
        at_deadline=options.pop("deadline", AtDeadline.STAND_IN).lower(),
        options=options,
    )
    open_match(request.work, plan, Asker.ANYONE)


def join(request: Request, _: str) -> None:
    table, seat = request.seated(Status.INVITING)
    if seat.standing in (Standing.DECLINED, Standing.LAPSED) and not lobby.has_room(table):
        raise Refusal("table-full")
    if seat.standing != Standing.JOINED:
        lobby.join(table, seat)
    if table.match.status == Status.INVITING:
        request.remark("joined")


def decline(request: Request, _: str) -> None:
    table, seat = request.seated(Status.INVITING)
    if seat.standing != Standing.DECLINED:
        lobby.leave(table, seat, Standing.DECLINED)
    request.remark("declined")


def invite(request: Request, text: str) -> None:
    table, starter = _as_starter(request)
    check_starter(request.work, request.player.address)
    if request.player.address is None:
        raise Refusal("starter-needs-address")
    named = _NAMED_ADDRESS.fullmatch(text)
    address = checked_address(named["address"] if named else text)
    seat = next((s for s in table.seats if s.player and s.player.address == address), None)
    if seat and seat.standing != Standing.LAPSED:
        raise Refusal("already-invited", name=seat.name)
    if not lobby.has_room(table):
        raise Refusal("table-full")
    name = name_from(named["name"].strip('" ') if named else "", address)
    seat = seat or add_seat(table, Guest(name, address, language=request.player.language))
    lobby.invite(table, seat, by=starter)
    lobby.restart_clock(table, starter)
    request.remark("guest-added", name=seat.name)


def start(request: Request, _: str) -> None:
    table, _starter = _as_starter(request)
    if not lobby.could_start(table):
        fewest = game_named(table.match.game).players[0]
        raise Refusal("too-few-joined", fewest=fewest)
    course.begin(table)


def sit(request: Request, text: str) -> None:
    """Take an open seat. `text` is JSON with a `name`, and a checked `language` and `zone`."""
    table, wish = request.table, json.loads(text)
    assert table
    name = checked_name(wish["name"])
    if table.match.status != Status.INVITING or table.starter.standing != Standing.JOINED:
        raise Refusal("wrong-status", status=table.match.status)
    seat = next((seat for seat in table.seats if seat.standing == Standing.OPEN), None)
    if seat is None or any(request.sender and s.player is request.sender for s in table.seats):
        raise Refusal("already-seated" if seat else "table-full")
    if request.sender is None:
        request.sender = player_at(request.work.session, None, name)
        request.sender.language = wish["language"] or request.sender.language
        request.sender.zone = wish["zone"] or None
    seat.player, seat.name = request.sender, distinct_name(table, name, seat)
    lobby.join(table, seat)
    request.remark("seated", seat_id=seat.id)


def standing_rematch(session: Session, match: MatchRow) -> MatchRow | None:
    again = session.get_one(MatchRow, match.rematch_id) if match.rematch_id else None
    return again if again and again.status != Status.CANCELLED else None


def rematch(request: Request, _: str) -> None:
    table, seat = request.seated(Status.FINISHED)
    work, match = request.work, table.match
    if work.owes(request.player):
        # The match ended in this very mail. Its result would swallow the new match's first mail.
        work.pass_on(seat, "rematch")
        request.remark("rematch", seat_id=seat.id, has_begun=False)
        return
    has_begun = False
    if earlier := standing_rematch(work.session, match):
        seats = seats_at(work.session, earlier.id)
        mine = next((each for each in seats if each.player_id == seat.player_id), None)
        if mine is None or mine.number is None:
            raise Refusal("left-out")
        has_begun = earlier.status != Status.INVITING
        work.pass_on(mine, "join")
    else:
        again = open_match(work, _same_again(table, seat), Asker.STARTER)
        match.rematch_id, mine = again.match.id, again.starter
        table.announce("rematch", seat)
    request.remark("rematch", seat_id=mine.id, has_begun=has_begun)


def _same_again(table: Table, asker: Seat) -> Plan:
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
    return Plan(match.game, guests, options, limit, match.at_deadline)


def _as_starter(request: Request) -> tuple[Table, Seat]:
    table, seat = request.seated(Status.INVITING)
    if seat is not table.starter:
        raise Refusal("starter-only", name=table.starter.name)
    if seat.standing != Standing.JOINED:
        raise Refusal("join-first")
    return table, seat
