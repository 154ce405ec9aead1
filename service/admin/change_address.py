"""Giving a player whose mailbox is dead another address. The host vouches for it.

As after `set address`, their seats pass to the player of the new address. Each match has a
transaction of its own, so a change that is cut short can be run again.
"""

from sqlmodel import Session

from service.admin.errors import AdminError
from service.admin.personal_data import MOVED_BY_HOST, personal_data
from service.clubs.accounts import memberships, move_memberships
from service.matches import lobby
from service.matches.clocks import unstart_clock
from service.matches.locked import LockedMatch
from service.messages import notices
from service.outbox.withdraw import withdraw_mail
from service.players.channels import move_channels
from service.players.lookup import find_player, player_at, seats_of
from service.runtime.site import Site
from service.runtime.tokens import new_nonce
from service.runtime.transaction import Transaction, service_row, transaction
from service.store import MailKind, Player, Seat, Standing, Status, lock

_OF_THE_MAILBOX = {"id", "address", "has_answered", "stopped", "bounced", "revoked_at"}


def player_to_move(session: Session, old: str, new: str) -> Player:
    """The player at `old`, or the reason why they cannot have the address `new`."""
    former, known = personal_data(session, old).player, find_player(session, new)
    if former is None:
        raise AdminError(f"No player has the address {old}. Give the old address first.")
    if new == old:
        raise AdminError(f"{new} is already their address.")
    if not (seats := seats_of(session, former)) and not memberships(session, former):
        raise AdminError(f"{old} has no matches, so there is nothing to move.")
    if known and known.stopped:
        raise AdminError(f"{new} has said stop. They must write `back` from there first.")
    for seat in seats_of(session, known, (Status.PLAYING, Status.SHELVED)) if known else ():
        if _plays(seat) and any(it.match_id == seat.match_id and _plays(it) for it in seats):
            raise AdminError(
                f"{old} and {new} both play in match {seat.match_id}, and nobody can have two "
                "seats. Wait until it is over, or cancel it."
            )
    return former


def change_address(site: Site, old: str, new: str) -> int:
    """Returns the number of matches that have moved."""
    with transaction(site) as tx:
        lock(tx.session, f"player:{old}")
        former = player_to_move(tx.session, old, new)
        player = player_at(tx.session, new, former.name)
        _succeed(tx, former, player)
        move_memberships(tx, former, player)
        move_channels(tx, former, player)
        seats = seats_of(tx.session, former)
    moved = 0
    for seat in seats:
        with transaction(site) as tx:
            match = LockedMatch.lock(tx, seat.match_id)
            moved += _move_seat(match, match.row.seat(seat.id), player.id)
    with transaction(site) as tx:
        player = tx.session.get_one(Player, player.id)
        tx.notify(player, MailKind.NOTICE, notices.AddressChanged(), notices.Status())
    return moved


def _plays(seat: Seat) -> bool:
    return seat.number is not None and not seat.resigned


def _succeed(tx: Transaction, former: Player, player: Player) -> None:
    if not seats_of(tx.session, player):
        player.sqlmodel_update(former.model_dump(exclude=_OF_THE_MAILBOX))
    player.has_answered, player.bounced = player.has_answered or former.has_answered, False
    former.bounced, former.revoked_at, former.digest_at = True, tx.now, None
    # By this row, an export or an erasure finds the old address too.
    record = service_row(tx.now, MOVED_BY_HOST, player_id=player.id, text=str(former.id))
    record.due_at, record.notices = None, []
    tx.session.add(record)


def _move_seat(match: LockedMatch, seat: Seat, player_id: int) -> bool:
    tx = match.tx
    withdraw_mail(tx, seat, "The address was changed")
    seat.nonce = new_nonce()
    if any(other.player_id == player_id for other in match.seats):
        return False
    seat.player, seat.asked_in = tx.session.get_one(Player, player_id), None
    match.changed()
    if match.row.status == Status.INVITING:
        _ask_to_join(match, seat)
    elif match.row.status == Status.PLAYING and not seat.resigned:
        seat.misses = 0
        if seat.clock_from:
            unstart_clock(seat, tx.now)
        if seat.awaited:
            match.ask(seat)
    return True


def _ask_to_join(match: LockedMatch, seat: Seat) -> None:
    if seat.standing != Standing.INVITED:
        return
    if seat is match.starter and any(other.standing == Standing.HELD for other in match.seats):
        lobby.restart_clock(match, seat)
        match.notify(seat, MailKind.INVITATION, notices.ConfirmStart())
    else:
        lobby.invite(match, seat, by=None)
