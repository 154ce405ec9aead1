"""Stopping the mail to an address that bounces, and starting it again."""

from service.actions.request import Request
from service.messages import events, notices
from service.players.lookup import UNDER_WAY, seats_of
from service.store import MailKind, Standing, Status


def bounced(request: Request, _: str) -> None:
    tx, player = request.tx, request.player
    if not player.bounced:
        player.bounced = True
        for seat in seats_of(tx.session, player, UNDER_WAY):
            tx.enqueue_for(seat, "bounced-here")


def has_written(request: Request) -> None:
    """The mailbox works. If it had bounced, the turns that it missed elsewhere are sent now."""
    tx, player = request.tx, request.player
    if player.bounced:
        for seat in seats_of(tx.session, player, (Status.PLAYING,)):
            if seat.awaited and seat is not request.seat:
                tx.enqueue_for(seat, "ask-again")
    player.has_answered, player.bounced = True, False


def bounced_here(request: Request, _: str) -> None:
    match, seat = request.seated(Status.INVITING, Status.PLAYING)
    if match.row.has_begun:
        match.log(events.Bounced(), seat)
    match.changed()
    for other in match.people:
        if other is not seat and other.standing == Standing.JOINED and not other.plays_itself:
            match.notify(other, MailKind.NOTICE, notices.PlayerBounced(name=seat.name))
