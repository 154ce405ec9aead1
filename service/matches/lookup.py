"""Finding matches and seats."""

from typing import Any, cast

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
_OPENED_SEAT = select(Seat).filter_by(nonce=bindparam("nonce")).where(~AWAITS_NEW_LINK)


def find_match(session: Session, match_id: str) -> MatchRow | None:
    """It comes with its seats and their players."""
    if not (match_id.isascii() and match_id.isalnum()):
        return None  # PostgreSQL refuses even to look for text that holds a NUL
    return session.exec(_MATCH, params={"match": match_id}).unique().one_or_none()


def seat_with_token(site: Site, session: Session, token: str) -> Seat | None:
    nonce = site.tokens.nonce(Purpose.SEAT, token)
    return session.exec(_OPENED_SEAT, params={"nonce": nonce}).first() if nonce else None
