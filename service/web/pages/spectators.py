"""The spectators' page. A seat's page is the same with more in it."""

from typing import Any

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from engine.registry import game_named
from service.matches.lookup import is_match_id
from service.store import MatchRow
from service.views.match import LATEST_LOG, WHOLE_LOG, LogRange, MatchView, match_view
from service.views.pulses import Pulse, of_matches
from service.web.context import site
from service.web.pages.drafting import Drafting
from service.web.pages.forms import FormResult
from service.web.pages.layout import render
from service.web.pages.lookup import match_for
from service.web.pages.shown_log import shown_log
from service.web.waiting import answer_pulse

pages = Blueprint("spectators", __name__)


@pages.get("/m/<match_id>")
def show(match_id: str) -> str:
    with site().store.read() as session:
        match = match_for(session, match_id)
        values = match_values(match, match_view(site(), session, match, None, log_asked_for()))
    return render("web/match.html", answer=FormResult(), **values)


@pages.get("/m/<match_id>/pulse")
def pulse(match_id: str) -> ResponseReturnValue:
    with site().store.read() as session:
        found = is_match_id(match_id) and answer_pulse(session, Pulse(of_matches, match_id))
    return found or abort(404)


def log_asked_for() -> LogRange:
    return WHOLE_LOG if request.args.get("log") == "all" else LATEST_LOG


def match_values(match: MatchRow, view: MatchView) -> dict[str, Any]:
    return {
        "view": view,
        "here": f"/m/{match.id}",
        "pulse": str(match.revision),
        "base_url": (site().config.base_url or request.url_root).rstrip("/"),
        "seats": game_named(match.game).players,
        "log": shown_log(view, is_whole=log_asked_for() is WHOLE_LOG),
        "moment": None,
        **vars(Drafting()),
    }
