"""From the token or id in a page's address to its row, or else to a dead link's page."""

from flask import abort
from sqlmodel import Session, select

from service.inbox.queue import find_mail
from service.matches.lookup import find_match, seat_with_token
from service.runtime.tokens import Purpose
from service.store import MatchRow, Member, OutboxRow, Seat
from service.web.context import site
from service.web.pages.layout import dead_link


def nonce_in(purpose: Purpose, token: str) -> str:
    return site().tokens.nonce(purpose, token) or dead_link(purpose)


def seat_for(session: Session, token: str) -> Seat:
    return seat_with_token(site(), session, token) or dead_link(Purpose.SEAT)


def member_with_token(session: Session, token: str) -> Member | None:
    nonce = site().tokens.nonce(Purpose.MEMBER, token)
    return session.exec(select(Member).where(Member.nonce == nonce)).first() if nonce else None


def member_for(session: Session, token: str) -> Member:
    return member_with_token(session, token) or dead_link(Purpose.MEMBER)


def mail_for(session: Session, purpose: Purpose, token: str) -> OutboxRow:
    return find_mail(session, nonce_in(purpose, token)) or dead_link(purpose)


def match_for(session: Session, match_id: str) -> MatchRow:
    return find_match(session, match_id) or abort(404)


def seat_path(seat: Seat) -> str:
    return f"/s/{site().tokens.issue(Purpose.SEAT, seat.nonce)}"
