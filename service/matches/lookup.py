"""Finding matches and seats."""

from typing import Any, cast

from sqlalchemy import exists
from sqlalchemy.orm import selectinload
from sqlmodel import Session, col, select

from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import InboxRow, MatchRow, Seat

RENEW_LINK = "renew-link"
"""The command by which `new links` reaches each of the player's other matches."""

WITH_SEATS = selectinload(cast(Any, MatchRow.seats))
AWAITS_NEW_LINK = exists().where(
    col(InboxRow.seat_id) == Seat.id,
    col(InboxRow.due_at).is_not(None),
    col(InboxRow.verb) == RENEW_LINK,
)


def find_match(session: Session, match_id: str) -> MatchRow | None:
    # PostgreSQL refuses even to look for text that holds a NUL.
    return session.get(MatchRow, match_id) if match_id.isascii() and match_id.isalnum() else None


def seat_with_token(site: Site, session: Session, token: str) -> Seat | None:
    nonce = site.tokens.nonce(Purpose.SEAT, token)
    opened = select(Seat).where(Seat.nonce == nonce, ~AWAITS_NEW_LINK)
    return session.exec(opened).first() if nonce else None
