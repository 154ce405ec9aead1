"""`new`, `join`, `decline`, `invite`, `start`, `rematch`, and taking an open seat."""

import json
import re

from engine import Refusal
from engine.registry import game_named
from service.actions.request import Request
from service.matches import life_cycle, lobby
from service.matches.create import (
    Guest,
    add_seat,
    check_starter,
    distinct_name,
)
from service.matches.locked import LockedMatch
from service.players.lookup import player_at
from service.store import Seat, Standing, Status
from service.text.addresses import checked_address
from service.text.names import checked_name, name_from

_NAMED_ADDRESS = re.compile(r"(?P<name>[^<>]*)<(?P<address>[^<>]*)>")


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
    check_starter(request.tx, request.player.address)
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
    life_cycle.begin(table)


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
        request.sender = player_at(request.tx.session, None, name)
        request.sender.language = wish["language"] or request.sender.language
        request.sender.zone = wish["zone"] or None
    seat.player, seat.name = request.sender, distinct_name(table, name, seat)
    lobby.join(table, seat)
    request.remark("seated", seat_id=seat.id)


def _as_starter(request: Request) -> tuple[LockedMatch, Seat]:
    table, seat = request.seated(Status.INVITING)
    if seat is not table.starter:
        raise Refusal("starter-only", name=table.starter.name)
    if seat.standing != Standing.JOINED:
        raise Refusal("join-first")
    return table, seat
