"""Finding rows by what a stranger has typed."""

from sqlalchemy import bindparam
from sqlmodel import col, select

from service.inbox.queue import Origin
from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import MatchRow, Query, Seat, Session, Way

_SEAT = select(Seat).where(Seat.nonce == bindparam("nonce"))
_SEAT_IDS = Query(_SEAT.with_only_columns(*map(col, (Seat.match_id, Seat.id, Seat.player_id))))


def origin_with_token(site: Site, token: str) -> Origin | None:
    """The seat that a link opens, for a request that needs no more of it than who is asking."""
    nonce = site.tokens.nonce(Purpose.SEAT, token)
    found = site.store.ask(_SEAT_IDS, nonce=nonce) if nonce else ()
    return next((Origin(Way.LINK, *ids) for ids in found), None)


def find_match(session: Session, match_id: str) -> MatchRow | None:
    # PostgreSQL refuses even to look for text that holds a NUL.
    return session.get(MatchRow, match_id) if match_id.isascii() and match_id.isalnum() else None


def seat_with_token(site: Site, session: Session, token: str) -> Seat | None:
    nonce = site.tokens.nonce(Purpose.SEAT, token)
    return session.exec(_SEAT, params={"nonce": nonce}).first() if nonce else None
