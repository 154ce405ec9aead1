"""Stepping through a match, from a seat or as a spectator."""

from dataclasses import replace

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue
from sqlmodel import Session

from service.render.environment import game_templates
from service.store import MatchRow, Seat
from service.views.match import LogLine, match_view
from service.views.replay import replay_of
from service.web.context import site
from service.web.pages.layout import render
from service.web.pages.lookup import match_for, seat_for, seat_path
from service.web.pages.score_chart import chart_of
from service.web.pages.seat import reader_at

pages = Blueprint("replay", __name__)


@pages.get("/s/<token>/replay")
def from_seat(token: str) -> ResponseReturnValue:
    with site().store.read() as session:
        seat = seat_for(session, token)
        return _page(session, session.get_one(MatchRow, seat.match_id), seat)


@pages.get("/m/<match_id>/replay")
def as_spectator(match_id: str) -> ResponseReturnValue:
    with site().store.read() as session:
        return _page(session, match_for(session, match_id), None)


def _page(session: Session, match: MatchRow, seat: Seat | None) -> ResponseReturnValue:
    here = seat_path(seat) if seat else f"/m/{match.id}"
    view = match_view(site(), session, match, seat.id if seat else None)
    if view.scene is None:
        return redirect(here)
    words = game_templates(view.game, "en").words

    def is_told(line: LogLine) -> bool:
        return bool(words.event(line.event, view.scene))

    replay = replay_of(session, match, view, request.args.get("step", 0, int), is_told)
    seats = [replace(each, resigned=each.number in replay.resigned) for each in view.seats]
    return render(
        "web/replay.html",
        reader=reader_at(seat) if seat else None,
        here=here,
        view=replace(view, seats=seats),
        replay=replay,
        chart=chart_of(replay.scores, replay.step, replay.last),
    )
