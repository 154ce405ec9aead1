"""Finding rows by what a stranger has typed."""

from sqlalchemy import bindparam
from sqlmodel import Session, select

from service.play.site import Site
from service.play.tokens import Purpose
from service.store import MatchRow, Seat

_SEAT = select(Seat).where(Seat.nonce == bindparam("nonce"))


def match_named(session: Session, match_id: str) -> MatchRow | None:
    # PostgreSQL refuses even to look for text that holds a NUL.
    return session.get(MatchRow, match_id) if match_id.isascii() and match_id.isalnum() else None


def seat_with_token(site: Site, session: Session, token: str) -> Seat | None:
    nonce = site.tokens.nonce(Purpose.SEAT, token)
    return session.exec(_SEAT, params={"nonce": nonce}).first() if nonce else None
