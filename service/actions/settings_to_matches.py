"""Carrying a player's settings to each of their matches, and to a new address."""

from service.actions.request import Request
from service.clubs.accounts import rename_memberships
from service.matches.names import rename
from service.outbox.digests import next_digest
from service.players.lookup import UNDER_WAY, seats_of
from service.runtime.transaction import Transaction
from service.store import Player, Standing, Status

_PREFERENCES = (
    *("language", "zone", "sleep", "receipts", "digest_at", "away_until"),
    *("shares_talk", "mailed_moves", "likely_zone"),
)


def take_over_settings(tx: Transaction, former: Player, player: Player, is_whole: bool) -> None:
    """Settings follow a player to a new address. Moving one seat fills in only unset ones."""
    own_seats = seats_of(tx.session, player)
    leads = is_whole or all(seat.standing != Standing.JOINED for seat in own_seats)
    if leads and (former.chose_name or not player.chose_name):
        player.name, player.chose_name = former.name, former.chose_name
        if player.chose_name:
            rename_everywhere(tx, player)
    for preference in _PREFERENCES if leads else ("zone", "sleep"):
        brought, own = getattr(former, preference), getattr(player, preference)
        if brought is not None and (leads or own is None):
            setattr(player, preference, brought)
    reschedule_everywhere(tx, player)
    if leads and former.away_until and former.is_away(tx.now):
        for seat in seats_of(tx.session, player, (Status.PLAYING,)):
            tx.enqueue_for(seat, "away", former.away_until.isoformat())


def rename_everywhere(tx: Transaction, player: Player) -> None:
    for seat in seats_of(tx.session, player, UNDER_WAY):
        if seat.standing in (Standing.JOINED, Standing.INVITED):
            tx.enqueue_for(seat, "rename")
    rename_memberships(tx, player)


def rename_here(request: Request, _: str) -> None:
    match, seat = request.seated(*UNDER_WAY)
    rename(match, seat, request.player.name)


def reschedule_everywhere(tx: Transaction, player: Player) -> None:
    if player.digest_at:
        player.digest_at = next_digest(player, tx.now)
    for seat in seats_of(tx.session, player, UNDER_WAY):
        if seat.clock_from:
            tx.enqueue_for(seat, "reschedule")


def reschedule_here(request: Request, _: str) -> None:
    match, seat = request.seated()
    match.reschedule(seat)
