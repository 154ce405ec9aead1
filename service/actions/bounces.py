"""Stopping the mail to an address that bounces, and starting it again."""

from service.actions.request import Request
from service.matches.clocks import plays_itself
from service.players.lookup import UNDER_WAY, seats_of
from service.runtime.pending_mail import remark
from service.store import MailKind, Standing, Status


def bounced(request: Request, _: str) -> None:
    tx, player = request.tx, request.player
    if not player.bounced:
        player.bounced = True
        for seat in seats_of(tx.session, player, UNDER_WAY):
            tx.pass_on(seat, "bounced-here")


def has_written(request: Request) -> None:
    """The mailbox works. If it had bounced, the turns that it missed elsewhere are sent now."""
    tx, player = request.tx, request.player
    if player.bounced:
        for seat in seats_of(tx.session, player, (Status.PLAYING,)):
            if seat.awaited and seat is not request.seat:
                tx.pass_on(seat, "ask-again")
    player.has_answered, player.bounced = True, False


def bounced_here(request: Request, _: str) -> None:
    table, seat = request.seated(Status.INVITING, Status.PLAYING)
    if table.has_begun:
        table.announce("bounced", seat)
    table.changed()
    for other in table.people:
        if other is not seat and other.standing == Standing.JOINED and not plays_itself(other):
            table.tell(other, MailKind.NOTICE, remark("player-bounced", name=seat.name))
