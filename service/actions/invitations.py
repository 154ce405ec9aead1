"""`join`, `decline`, `invite`, `start`, and taking an open seat."""

import json
import re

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
from service.messages import notices, refusals
from service.players.lookup import player_at
from service.store import Seat, Standing, Status
from service.text.addresses import checked_address
from service.text.names import checked_name, name_from

_NAMED_ADDRESS = re.compile(r"(?P<name>[^<>]*)<(?P<address>[^<>]*)>")


def join(request: Request, _: str) -> None:
    match, seat = request.seated(Status.INVITING)
    if seat.standing in (Standing.DECLINED, Standing.LAPSED) and not lobby.has_room(match):
        raise refusals.TableFull()
    if seat.standing != Standing.JOINED:
        lobby.join(match, seat)
    if match.row.status == Status.INVITING:
        request.answer(notices.Joined())


def decline(request: Request, _: str) -> None:
    match, seat = request.seated(Status.INVITING)
    if seat.standing != Standing.DECLINED:
        lobby.leave(match, seat, Standing.DECLINED)
    request.answer(notices.Declined())


def invite(request: Request, text: str) -> None:
    match, starter = _as_starter(request)
    check_starter(request.tx, request.player.address)
    if request.player.address is None:
        raise refusals.StarterNeedsAddress()
    named = _NAMED_ADDRESS.fullmatch(text)
    address = checked_address(named["address"] if named else text)
    seat = next((s for s in match.seats if s.player and s.player.address == address), None)
    if seat and seat.standing != Standing.LAPSED:
        raise refusals.AlreadyInvited(name=seat.name)
    if not lobby.has_room(match):
        raise refusals.TableFull()
    name = name_from(named["name"].strip('" ') if named else "", address)
    seat = seat or add_seat(match, Guest(name, address, language=request.player.language))
    lobby.invite(match, seat, by=starter)
    lobby.restart_clock(match, starter)
    request.answer(notices.GuestAdded(name=seat.name))


def start(request: Request, _: str) -> None:
    match, _starter = _as_starter(request)
    if not lobby.could_start(match):
        fewest = game_named(match.row.game).players[0]
        raise refusals.TooFewJoined(fewest=fewest)
    life_cycle.begin(match)


def sit(request: Request, text: str) -> None:
    """Take an open seat. `text` is JSON with a `name`, and a checked `language` and `zone`."""
    match, wish = request.match, json.loads(text)
    assert match
    name = checked_name(wish["name"])
    if match.row.status != Status.INVITING or match.starter.standing != Standing.JOINED:
        raise refusals.WrongStatus(status=match.row.status)
    seat = next((seat for seat in match.seats if seat.standing == Standing.OPEN), None)
    if seat is None or any(request.sender and s.player is request.sender for s in match.seats):
        raise refusals.AlreadySeated() if seat else refusals.TableFull()
    if request.sender is None:
        request.sender = player_at(request.tx.session, None, name)
        request.sender.language = wish["language"] or request.sender.language
        request.sender.zone = wish["zone"] or None
    seat.player, seat.name = request.sender, distinct_name(match, name, seat)
    lobby.join(match, seat)
    request.answer(notices.Seated(seat_id=seat.id))


def _as_starter(request: Request) -> tuple[LockedMatch, Seat]:
    match, seat = request.seated(Status.INVITING)
    if seat is not match.starter:
        raise refusals.StarterOnly(name=match.starter.name)
    if seat.standing != Standing.JOINED:
        raise refusals.JoinFirst()
    return match, seat
