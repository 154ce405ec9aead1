"""`join`, `decline`, `invite`, `withdraw` and `start`."""

from datetime import timedelta

from engine.registry import game_named
from service.actions import end, open_seats
from service.actions.request import Request
from service.matches import life_cycle, lobby, proposal
from service.matches.create import Guest, add_seat, check_starter
from service.matches.locked import LockedMatch
from service.matches.names import distinct_name, use_own_name
from service.messages import notices, refusals
from service.players.redact import is_erased
from service.runtime.rate_limits import RateLimit
from service.store import Seat, Standing, Status, Way
from service.text.addresses import name_and_address, pasted_address
from service.text.names import name_from
from service.text.normalize import normalize

_ASKING_AGAIN_LIMIT = RateLimit("asked again", 2, timedelta(days=31))
_SAID_NO = (Standing.DECLINED, Standing.LAPSED)


def join(request: Request, _: str) -> None:
    if request.match and request.seat:
        open_seats.take_again(request.match, request.seat)
    match, seat = request.seated(Status.INVITING)
    if seat.standing in _SAID_NO and not lobby.has_room(match):
        raise refusals.TableFull()
    if seat.standing != Standing.JOINED:
        if not (seat is match.starter or seat.was_open):  # who typed their names themselves
            use_own_name(match, seat)
        lobby.join(match, seat)
    if match.row.status == Status.INVITING:
        request.answer(notices.Joined())


def decline(request: Request, text: str) -> None:
    match, seat = request.seated()
    if match.row.status == Status.PLAYING and proposal.is_open(match):
        end.play_on(request, text)
        return
    request.seated(Status.INVITING)
    if seat.standing != Standing.DECLINED:
        lobby.leave(match, seat, Standing.DECLINED)
    request.answer(notices.Declined())


def invite(request: Request, text: str) -> None:
    """`text` is an address, or the name of a guest who is to be asked again."""
    match, starter = _as_starter(request)
    check_starter(request.tx, request.player.address)
    if request.player.address is None:
        raise refusals.StarterNeedsAddress()
    seat = _guest(match, text)
    if seat and seat.number is not None and seat.standing not in _SAID_NO:
        raise refusals.AlreadyInvited(name=seat.name)
    if not lobby.has_room(match):
        raise refusals.TableFull()
    seat = _seat_again(match, seat) if seat else _new_seat(request, match, text)
    if lobby.invite(match, seat, by=starter) or request.way == Way.MAIL:
        request.answer(notices.GuestAdded(name=seat.name))
    else:  # the starter's mail says so, and the page must too
        request.answer(notices.NotInvited(name=seat.name))
    lobby.restart_clock(match, starter)


def withdraw(request: Request, text: str) -> None:
    """Withdraw a guest's invitation or, once the match has begun, a proposal to stop."""
    match, seat = request.seated()
    if match.row.has_begun and not text:
        end.play_on(request, text)
        return
    if seat is not match.starter and not text:
        raise refusals.NothingToWithdraw()
    _as_starter(request)
    guest = _guest(match, text)
    if guest is None or guest.number is None:
        waiting = [each for each in match.people if each.standing != Standing.JOINED]
        raise refusals.UnknownGuest(names=[each.name for each in waiting])
    if guest.standing == Standing.JOINED:
        raise refusals.AlreadyJoined(name=guest.name)
    # This never begins the match, since the starter may be about to invite a corrected address.
    lobby.withdraw(match, guest)
    request.answer(notices.GuestRemoved(name=guest.name))


def start(request: Request, _: str) -> None:
    match, _starter = _as_starter(request)
    if not lobby.could_start(match):
        fewest = game_named(match.row.game).players[0]
        raise refusals.TooFewJoined(fewest=fewest)
    life_cycle.begin(match)


def _guest(match: LockedMatch, text: str) -> Seat | None:
    name = normalize(text).casefold()
    named = next((seat for seat in match.people if normalize(seat.name).casefold() == name), None)
    if named or "@" not in name:
        return named
    return open_seats.seat_at(match, pasted_address(text))


def _new_seat(request: Request, match: LockedMatch, text: str) -> Seat:
    name, address = name_and_address(text)
    if len(match.seats) >= lobby.MOST_SEATS:
        raise refusals.TooManyChanges()
    return add_seat(
        match, Guest(name_from(name, address), address, language=request.player.language)
    )


def _seat_again(match: LockedMatch, seat: Seat) -> Seat:
    tx = match.tx
    assert seat.player
    if is_erased(seat.player) or _ASKING_AGAIN_LIMIT.take(tx.session, seat.id, tx.now) is None:
        raise refusals.AskedEnough(name=seat.name)
    if seat.number is None:
        seat.number, seat.was_open = lobby.next_number(match), False
        seat.name = distinct_name(match, seat.name, seat)
    return seat


def _as_starter(request: Request) -> tuple[LockedMatch, Seat]:
    match, seat = request.seated(Status.INVITING)
    if seat is not match.starter:
        raise refusals.StarterOnly(name=match.starter.name)
    if seat.standing != Standing.JOINED:
        raise refusals.JoinFirst()
    return match, seat
