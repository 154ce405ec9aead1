"""From the token or id in a page's address to its row, or else to a dead link's page."""

import re

from flask import abort
from sqlmodel import Session, select

from service.play.inbox import mail_named
from service.play.tokens import Purpose
from service.store import MatchRow, OutboxRow, Seat
from service.web.context import site
from service.web.pages.frame import dead_link

_MATCH_ID = re.compile("[a-z2-7]{16}")


def nonce_in(purpose: Purpose, token: str) -> str:
    return site().tokens.nonce(purpose, token) or dead_link(purpose)


def seat_for(session: Session, token: str) -> Seat:
    named = select(Seat).where(Seat.nonce == nonce_in(Purpose.SEAT, token))
    return session.exec(named).first() or dead_link(Purpose.SEAT)


def mail_for(session: Session, purpose: Purpose, token: str) -> OutboxRow:
    return mail_named(session, nonce_in(purpose, token)) or dead_link(purpose)


def checked_match_id(text: str) -> str:
    return text if _MATCH_ID.fullmatch(text) else abort(404)


def match_for(session: Session, match_id: str) -> MatchRow:
    return session.get(MatchRow, checked_match_id(match_id)) or abort(404)


def seat_path(seat: Seat) -> str:
    return f"/s/{site().tokens.issue(Purpose.SEAT, seat.nonce)}"
