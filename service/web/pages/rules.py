"""The rules of a match's game, at an address from which there is a way back to the match.

A seat's token stays out of `/rules/GAME`, which people pass on.
"""

from flask import Blueprint

from engine.registry import game_named
from service.web.context import site
from service.web.pages.layout import render
from service.web.pages.lookup import match_for, seat_for, seat_path
from service.web.pages.open_seat import shared_match
from service.web.pages.seat import reader_at

pages = Blueprint("rules", __name__)


@pages.get("/s/<token>/rules")
def from_seat(token: str) -> str:
    with site().store.read() as session:
        seat = seat_for(session, token)
        game, reader = game_named(seat.match.game), reader_at(seat)
    return render("web/rules.html", game=game, reader=reader, back=seat_path(seat))


@pages.get("/j/<token>/rules")
def from_open_seat(token: str) -> str:
    with site().store.read() as session:
        match = shared_match(session, token)
    return render("web/rules.html", game=game_named(match.game), back=f"/j/{token}")


@pages.get("/m/<match_id>/rules")
def as_spectator(match_id: str) -> str:
    with site().store.read() as session:
        match = match_for(session, match_id)
    return render("web/rules.html", game=game_named(match.game), back=f"/m/{match.id}")
