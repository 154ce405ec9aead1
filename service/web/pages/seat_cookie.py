"""The cookie by which a match's shareable link knows a browser that has a seat there."""

from datetime import timedelta

from flask import after_this_request, current_app, request
from sqlmodel import Session
from werkzeug import Response

from service.matches.lookup import seat_with_token
from service.runtime.tokens import Purpose
from service.store import MatchRow, Seat
from service.web.context import site
from service.web.pages.session import signed_in

_LASTS = timedelta(days=180)


def remember_seat(session: Session, seat: Seat) -> None:
    """A seat of whoever is signed in is found by the session, and must end with it."""
    if seat.number is None or signed_in(session) is seat.player:
        return
    name, token = _name(seat.match), site().tokens.issue(Purpose.SEAT, seat.nonce)

    @after_this_request
    def set_cookie(response: Response) -> Response:
        secure = current_app.config["SESSION_COOKIE_SECURE"]
        # Not the link's own path, which only those who have joined may learn.
        response.set_cookie(
            name, token, _LASTS, path="/j/", secure=secure, httponly=True, samesite="Lax"
        )
        return response


def remembered_seat(session: Session, match: MatchRow) -> Seat | None:
    return seat_with_token(site(), session, request.cookies.get(_name(match), ""))


def _name(match: MatchRow) -> str:
    return f"seat-{match.id}"
