"""`new links`: replacing a player's links and reply addresses."""

from service.actions.request import Request
from service.clubs import accounts
from service.matches.lookup import RENEW_LINK
from service.messages import channels, notices, refusals
from service.players.channels import close_with_links
from service.players.lookup import seats_of
from service.runtime.tokens import new_nonce


def links(request: Request, _: str) -> None:
    if request.player.address is None:
        raise refusals.LinksNeedAddress()
    request.ask_first("links")


def renew_links(request: Request, _: str) -> None:
    """The old links end at once. The mail with the new ones waits until each match has made one."""
    request.player.revoked_at = request.tx.now
    for seat in seats_of(request.tx.session, request.player):
        if seat is request.seat:
            renew_link_here(request, "")
        else:
            request.tx.enqueue_for(seat, RENEW_LINK)
    accounts.renew_links(request.tx, request.player)
    request.answer_by_mail = True
    request.answer(notices.LinksRenewed())
    if close_with_links(request.tx.session, request.player):
        request.answer(channels.ChannelsClosed())
    request.answer(notices.Status())


def renew_link_here(request: Request, _: str) -> None:
    match, seat = request.match, request.seat
    assert match
    assert seat
    seat.nonce = new_nonce()
    if seat.awaited:
        match.ask(seat)
