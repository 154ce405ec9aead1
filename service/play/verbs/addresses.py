"""Where a player is reached: a new address, another that is theirs too, bounces, fresh links.

A new address is confirmed twice: from the old mailbox, and then from the new one. Its seats then
pass to the player of that address, who may have had matches of their own before.
"""

from engine import Refusal
from service.play.clocks import plays_itself
from service.play.owed import remark
from service.play.people import checked_address
from service.play.players import UNDER_WAY, player_at, seats_of
from service.play.rations import INVITATIONS, UNPROVEN_ANSWERS, solicit
from service.play.request import Request
from service.play.tokens import new_nonce
from service.store import Alias, Kind, Player, Seat, Standing, Status

_PREFERENCES = ("name", "language", "zone", "sleep", "receipts", "digest_at", "away_until")


def change_address(request: Request, text: str) -> None:
    player, address = request.player, checked_address(text)
    if address == player.address:
        raise Refusal("same-address")
    if request.seat and (player.address is None or player.bounced):
        # There is no mailbox to ask. A seat's link is proof enough for that one seat.
        _ask_new_mailbox(request, address, request.seat)
    else:
        request.ask_first("address", address)


def ask_new_mailbox(request: Request, address: str) -> None:
    _ask_new_mailbox(request, address, None)


def adopt(request: Request, text: str) -> None:
    """The new mailbox has said yes. `text` is the former player's id, then any one seat's."""
    work, player = request.work, request.player
    former_id, *only = map(int, text.split())
    former = work.session.get_one(Player, former_id)
    if not seats_of(work.session, player):
        for preference in _PREFERENCES:
            setattr(player, preference, getattr(former, preference))
    for seat in seats_of(work.session, former):
        if not only or seat.id in only:
            work.pass_on(seat, "rehome", str(player.id))
    if not only:
        former.revoked_at, former.digest_at = work.now, None
    request.remark("address-changed")


def rehome_here(request: Request, player_id: str) -> None:
    table, seat = request.seated()
    player = request.work.session.get_one(Player, int(player_id))
    if all(other.player is not player for other in table.seats):
        seat.player = player
        table.changed()
        ask_again_here(request, "")


def ask_again_here(request: Request, _: str) -> None:
    table, seat = request.seated()
    if seat.awaited:
        table.ask(seat)


def add_alias(request: Request, address: str) -> None:
    request.work.session.merge(Alias(player_id=request.player.id, address=address))
    request.remark("alias-added", address=address)


def links(request: Request, _: str) -> None:
    if request.player.address is None:
        raise Refusal("links-need-address")
    request.ask_first("links")


def renew_links(request: Request, _: str) -> None:
    work, player = request.work, request.player
    player.revoked_at = work.now
    for seat in seats_of(work.session, player):
        seat.nonce = new_nonce()
        if request.table and seat is request.seat:
            ask_again_here(request, "")
        elif seat.awaited:
            work.pass_on(seat, "ask-again")
    request.answer_by_mail = True
    request.remark("links-renewed")
    request.remark("status")


def bounced(request: Request, _: str) -> None:
    work, player = request.work, request.player
    if not player.bounced:
        player.bounced = True
        for seat in seats_of(work.session, player, UNDER_WAY):
            work.pass_on(seat, "bounced-here")


def has_written(request: Request) -> None:
    """The mailbox works. If it had bounced, the turns that it missed elsewhere are sent now."""
    work, player = request.work, request.player
    if player.bounced:
        for seat in seats_of(work.session, player, (Status.PLAYING,)):
            if seat.awaited and seat is not request.seat:
                work.pass_on(seat, "ask-again")
    player.has_answered, player.bounced = True, False


def bounced_here(request: Request, _: str) -> None:
    table, seat = request.seated(Status.INVITING, Status.PLAYING)
    if table.has_begun:
        table.announce("bounced", seat)
    table.changed()
    for other in table.people:
        if other is not seat and other.standing == Standing.JOINED and not plays_itself(other):
            table.tell(other, Kind.NOTICE, remark("player-bounced", name=seat.name))


def _ask_new_mailbox(request: Request, address: str, only: Seat | None) -> None:
    work, former = request.work, request.player
    player = player_at(work.session, address, former.name)
    if not player.has_answered:
        player.language = former.language
    if (
        not player.takes_mail
        or INVITATIONS.take(work.session, f"by {former.id}", work.now) is None
        or not solicit(work.session, player, UNPROVEN_ANSWERS, work.now)
    ):
        raise Refusal("too-many-mails")
    whose = f"{former.id} {only.id}" if only else str(former.id)
    question = remark("confirm", verb="adopt", text=only.name if only else former.name)
    work.owe(player, Kind.NOTICE, question).confirms.append(["adopt", whose])
    request.remark("new-address-asked", address=address)
