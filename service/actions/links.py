"""`new links`: replacing a player's links and reply addresses."""

from engine import Refusal
from service.actions.addresses import (
    ask_again_here,
)
from service.actions.request import Request
from service.players.lookup import seats_of
from service.runtime.tokens import new_nonce


def links(request: Request, _: str) -> None:
    if request.player.address is None:
        raise Refusal("links-need-address")
    request.ask_first("links")


def renew_links(request: Request, _: str) -> None:
    tx, player = request.tx, request.player
    player.revoked_at = tx.now
    for seat in seats_of(tx.session, player):
        seat.nonce = new_nonce()
        if request.table and seat is request.seat:
            ask_again_here(request, "")
        elif seat.awaited:
            tx.pass_on(seat, "ask-again")
    request.answer_by_mail = True
    request.remark("links-renewed")
    request.remark("status")
