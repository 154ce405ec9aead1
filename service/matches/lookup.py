"""Finding matches and seats."""

from typing import Any, NamedTuple, cast

from sqlalchemy import bindparam, exists
from sqlalchemy.orm import joinedload, selectinload
from sqlmodel import Session, col, select

from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import InboxRow, MatchRow, Seat

RENEW_LINK = "renew-link"
"""The command by which `new links` reaches each of the player's other matches."""

_SEATS = cast(Any, MatchRow.seats)
WITH_SEATS = selectinload(_SEATS)
AWAITS_NEW_LINK = exists().where(
    col(InboxRow.seat_id) == Seat.id,
    col(InboxRow.due_at).is_not(None),
    col(InboxRow.verb) == RENEW_LINK,
)

_MATCH = select(MatchRow).filter_by(id=bindparam("match")).options(joinedload(_SEATS))
_IS_OPENED = col(Seat.nonce) == bindparam("nonce"), ~AWAITS_NEW_LINK
_OPENED_SEAT = select(Seat).where(*_IS_OPENED)
_OPENED_IDS = select(Seat.id, Seat.match_id, Seat.player_id).where(*_IS_OPENED)


class SeatIds(NamedTuple):
    id: int
    match_id: str
    player_id: int | None


def is_match_id(text: str) -> bool:
    """Whether it could be one. PostgreSQL refuses even to look for text that holds a NUL."""
    return text.isascii() and text.isalnum()


def find_match(session: Session, match_id: str) -> MatchRow | None:
    """It comes with its seats and their players."""
    if not is_match_id(match_id):
        return None
    return session.exec(_MATCH, params={"match": match_id}).unique().one_or_none()


def seat_with_token(site: Site, session: Session, token: str) -> Seat | None:
    nonce = site.tokens.nonce(Purpose.SEAT, token)
    return session.exec(_OPENED_SEAT, params={"nonce": nonce}).first() if nonce else None


def seat_ids_with_token(site: Site, session: Session, token: str) -> SeatIds | None:
    """As `seat_with_token`, for a fraction of what it costs to load the seat."""
    nonce = site.tokens.nonce(Purpose.SEAT, token)
    found = nonce and session.connection().execute(_OPENED_IDS, {"nonce": nonce}).first()
    return SeatIds(*found) if found else None
