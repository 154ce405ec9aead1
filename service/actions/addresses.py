"""`set address`, and a second address from which a player's replies count.

A new address is confirmed twice: from the old mailbox, and then from the new one. Its seats then
pass to the player of that address, who may have had matches of their own before.
"""

from sqlmodel import select

from service.actions.request import Request
from service.actions.settings_to_matches import take_over_settings
from service.clubs.accounts import move_memberships
from service.matches import lobby
from service.matches.names import use_own_name
from service.messages import channels, notices, refusals
from service.players.channels import move_channels, move_channels_of_seat
from service.players.lookup import UNDER_WAY, player_at, seats_of
from service.runtime.mail_limits import (
    UNVERIFIED_ANSWER_LIMIT,
    require_invitation,
)
from service.runtime.pending_mail import MailContent
from service.store import Alias, InboxRow, MailKind, Player, Seat, Standing, Way
from service.text.addresses import pasted_address


def change_address(request: Request, text: str) -> None:
    player, address = request.player, pasted_address(text)
    if address == player.address:
        raise refusals.SameAddress()
    if request.seat and (player.address is None or player.bounced):
        # There is no mailbox to ask. A seat's link is proof enough for that one seat.
        ask_new_mailbox(request, address, request.seat)
    elif request.way == Way.ACCOUNT and player.bounced:
        # A sign-in is proof enough for all of the player's seats.
        ask_new_mailbox(request, address)
    else:
        request.ask_first("address", address)


def adopt(request: Request, text: str) -> None:
    """The new mailbox has said yes. `text` is the former player's id, then any one seat's."""
    tx, player = request.tx, request.player
    former_id, *only = map(int, text.split())
    former = tx.session.get_one(Player, former_id)
    take_over_settings(tx, former, player, is_whole=not only)
    for seat in seats_of(tx.session, former):
        if not only or seat.id in only:
            tx.enqueue_for(seat, "rehome", str(player.id))
        if seat.id in only:
            move_channels_of_seat(tx, seat, player)
    request.answer(notices.AddressChanged())
    if only:
        return
    for alias in tx.session.exec(select(Alias).where(Alias.player_id == former.id)).all():
        if alias.address != player.address:
            tx.session.merge(Alias(player_id=player.id, address=alias.address))
    move_memberships(tx, former, player)
    former.revoked_at, former.digest_at = tx.now, None
    request.answer(notices.SignedOut())
    if move_channels(tx, former, player):
        request.answer(channels.ChannelsClosed())


def transfer_seat_here(request: Request, player_id: str) -> None:
    match, seat = request.match, request.seat
    assert match
    assert seat
    player = request.tx.session.get_one(Player, int(player_id))
    if seat.number is None:
        seat.player = player
        return
    twin = next((other for other in match.players if other.player is player), None)
    if twin is seat:
        return
    if twin and (twin.standing == Standing.JOINED or twin is match.starter):
        if match.row.status in UNDER_WAY:
            match.notify(twin, MailKind.NOTICE, notices.SeatNotMoved(name=seat.name))
        return
    seat.player = player
    match.changed()
    if twin:  # they were invited at this address, and came in by another way
        if seat.was_open and twin.standing == Standing.INVITED:
            lobby.reopen(match, twin)
        lobby.withdraw(match, twin)
        seat.was_open = False
    if match.row.status in UNDER_WAY:
        use_own_name(match, seat)
    match.reschedule(seat)
    ask_again_here(request, "")


def ask_again_here(request: Request, _: str) -> None:
    match, seat = request.seated()
    if seat.awaited:
        match.ask(seat)


def add_alias(request: Request, address: str) -> None:
    """The reply that raised the question is then ruled on again, if it is still kept."""
    tx, question = request.tx, request.replies_to
    tx.session.merge(Alias(player_id=request.player.id, address=address))
    waiting_id = MailContent.of(question).waiting_reply if question else None
    waiting = tx.session.get_one(InboxRow, waiting_id) if waiting_id else None
    if waiting and waiting.raw:
        waiting.notices, waiting.due_at, waiting.tries = None, tx.now, 1
        tx.wake_for(waiting)
    request.answer(notices.AliasAdded(address, takes_up_reply=bool(waiting and waiting.raw)))


def ask_new_mailbox(request: Request, address: str, only: Seat | None = None) -> None:
    tx, former = request.tx, request.player
    player = player_at(tx.session, address, former.name)
    if not player.has_answered:
        player.language = former.language
    require_invitation(tx, player, UNVERIFIED_ANSWER_LIMIT, former)
    whose = f"{former.id} {only.id}" if only else str(former.id)
    question = notices.Confirm(verb="adopt", text=only.name if only else former.name)
    tx.notify(player, MailKind.NOTICE, question).confirms.append(["adopt", whose])
    request.answer(notices.NewAddressAsked(address=address))
