"""Who may take over a seat in mid-match."""

from service.store import Player, Seat

ANY_HOLDER = "-"
"""In a handover, in place of the seat's nonce: a club may pass a seat on whoever holds it."""


def knows_another_seat(seat: Seat, player: Player) -> bool:
    """Whoever holds another seat at this table, or once did, knows its secrets."""
    return any(
        player.id in (other.player_id, *(each["player"] for each in other.former or ()))
        for other in seat.match.players
        if other is not seat
    )
