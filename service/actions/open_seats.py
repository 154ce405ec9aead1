"""Taking an open seat. Nobody gets a second seat by it."""

import json

from service.actions.request import Request
from service.matches import lobby
from service.matches.locked import LockedMatch
from service.matches.names import distinct_name
from service.messages import notices, refusals
from service.players.lookup import player_at
from service.runtime.mail_limits import UNVERIFIED_ANSWER_LIMIT, take_invitation
from service.store import MailKind, Seat, Standing, Status
from service.text.names import checked_name


def sit(request: Request, text: str) -> None:
    """`text` is JSON with a `name`, a checked `language` and `zone`, and perhaps an `address`."""
    match, wish = request.match, json.loads(text)
    assert match
    name = checked_name(wish["name"])
    if match.row.status != Status.INVITING or match.starter.standing != Standing.JOINED:
        raise refusals.WrongStatus(status=match.row.status)
    own = next((s for s in match.seats if request.sender and s.player is request.sender), None)
    if own and own.number is not None:
        request.answer(notices.Seated(seat_id=own.id))
        return
    invited = seat_at(match, wish.get("address"))
    if invited and invited.number is not None:
        _mail_own_seat(request, match, invited)
        return
    seat = lobby.open_seat(match)
    if seat is None:
        raise refusals.TableFull()
    if request.sender is None and not wish.get("address"):
        _check_not_invited(match, name)
    if own:
        lobby.take_place_of(match, own, seat)
        seat = own
    if request.sender is None:
        request.sender = player_at(request.tx.session, None, name)
        request.sender.language = wish["language"] or request.sender.language
        request.sender.zone = wish["zone"] or None
    seat.player, seat.name, seat.was_open = request.sender, distinct_name(match, name, seat), True
    lobby.join(match, seat)
    request.answer(notices.Seated(seat_id=seat.id))


def take_again(match: LockedMatch, seat: Seat) -> None:
    """For a `join` from someone who took an open seat and left it."""
    has_left = seat.was_open and seat.number is None and seat.standing == Standing.DECLINED
    if has_left and match.row.status == Status.INVITING:
        free = lobby.open_seat(match)
        if free is None:
            raise refusals.TableFull()
        if any(other.player is seat.player for other in match.players):
            raise refusals.AlreadySeated()
        lobby.take_place_of(match, seat, free)
        seat.standing = Standing.OPEN


def seat_at(match: LockedMatch, address: str | None) -> Seat | None:
    """The address's seat in the match, or else one that it had before the match began."""
    seats = (*match.players, *match.seats) if address else ()
    return next((seat for seat in seats if seat.player and seat.player.address == address), None)


def _mail_own_seat(request: Request, match: LockedMatch, seat: Seat) -> None:
    """Anyone can type an address, so the seat's link goes to its mailbox and not to the page."""
    tx, player = request.tx, seat.player
    assert player
    if not (player.takes_mail and take_invitation(tx, player, UNVERIFIED_ANSWER_LIMIT)):
        raise refusals.AlreadySeated()
    if seat.standing == Standing.INVITED:
        match.notify(seat, MailKind.INVITATION, notices.Invited(match.starter.name))
    match.notify(seat, MailKind.NOTICE, notices.YourSeat())
    request.answer(notices.SeatMailed())


def _check_not_invited(match: LockedMatch, name: str) -> None:
    """With no address to go by, a guest's name is the only sign that they have a seat already."""
    for seat in match.players:
        if seat.standing == Standing.INVITED and seat.name.casefold() == name.casefold():
            raise refusals.NameIsInvited(name=seat.name)
