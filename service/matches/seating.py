"""A match with its seats, for looking at. To change one, lock its `Table`."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import bindparam
from sqlmodel import col, select

from service.runtime.downtime import DOWNTIME
from service.store import MatchRow, Query, Seat, Session

SEATS_AND_MATCH = (
    select(Seat, MatchRow)
    .join(MatchRow)
    .where(Seat.match_id == bindparam("match"))
    .order_by(col(Seat.id))
)
_SEATING = Query(SEATS_AND_MATCH.add_columns(DOWNTIME), Seat.player)


@dataclass(frozen=True)
class Seating:
    """Read-only copies of a match and its seats, and the site's downtime, all of one moment."""

    match: MatchRow
    seats: Sequence[Seat]
    downtime: float

    def seat(self, seat_id: int | None) -> Seat:
        return next(seat for seat in self.seats if seat.id == seat_id)


def seating_of(session: Session, match_id: str) -> Seating:
    rows = session.fetch(_SEATING, match=match_id)
    _, match, downtime = rows[0]
    return Seating(match, [seat for seat, *_ in rows], downtime)


def seats_at(session: Session, match_id: str) -> Sequence[Seat]:
    return [seat for seat, *_ in session.fetch(_SEATING, match=match_id)]
