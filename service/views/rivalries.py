"""A player's results against each friend."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from service.store import MatchRow, Player, Seat, Status


@dataclass(frozen=True)
class Rivalry:
    """`other` counts the matches that both won, or neither."""

    player_id: int
    name: str
    won: int
    lost: int
    other: int


def rivalries(session: Session, player: Player) -> list[Rivalry]:
    """Against each person, under the name they last played by. The most played come first."""
    mine, theirs = aliased(Seat), aliased(Seat)
    meetings = session.exec(
        select(theirs.player_id, theirs.name, mine.won, theirs.won)
        .select_from(mine)
        .join(MatchRow, col(MatchRow.id) == mine.match_id)
        .join(theirs, col(theirs.match_id) == mine.match_id)
        .where(
            MatchRow.status == Status.FINISHED,
            mine.player_id == player.id,
            theirs.player_id != player.id,
            col(mine.number).is_not(None),
            col(theirs.number).is_not(None),
        )
        .order_by(col(MatchRow.changed_at))
    ).all()
    names = {friend: name for friend, name, _, _ in meetings}
    counts = Counter((friend, i_won - they_won) for friend, _, i_won, they_won in meetings)
    found = [
        Rivalry(
            friend or 0,
            name,
            won=counts[friend, 1],
            lost=counts[friend, -1],
            other=counts[friend, 0],
        )
        for friend, name in names.items()
    ]
    return sorted(found, key=lambda each: (-(each.won + each.lost + each.other), each.name))
