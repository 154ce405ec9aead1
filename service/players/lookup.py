"""Finding players, and their seats."""

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from service.store import MatchRow, Player, Seat, Status, lock

UNDER_WAY = (Status.INVITING, Status.PLAYING, Status.SHELVED)


def find_player(session: Session, address: str) -> Player | None:
    return session.exec(select(Player).where(Player.address == address)).first()


def player_at(session: Session, address: str | None, name: str) -> Player:
    """The player with this address, who is added if new. No address always makes a new one."""
    if address:
        lock(session, f"player:{address}")
        if known := find_player(session, address):
            return known
    player = Player(address=address, name=name)
    session.add(player)
    session.flush()
    return player


def have_played(session: Session, player: Player, other: Player) -> bool:
    """Whether a match has ever begun with both of them in it."""
    theirs = aliased(Seat)
    meetings = (
        select(Seat.id)
        .join(MatchRow)
        .join(theirs, col(theirs.match_id) == Seat.match_id)
        .where(Seat.player_id == player.id, col(Seat.number).is_not(None), MatchRow.last_step > 0)
        .where(theirs.player_id == other.id, col(theirs.number).is_not(None))
    )
    return session.exec(meetings.limit(1)).first() is not None


def seats_of(
    session: Session, player: Player, statuses: tuple[Status, ...] = tuple(Status)
) -> list[Seat]:
    query = select(Seat).join(MatchRow).where(Seat.player_id == player.id)
    return list(session.exec(query.where(col(MatchRow.status).in_(statuses))))
