"""The front page, on which a match is started, and the games' rules."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from engine import GAMES, Refusal
from service.matches.create import (
    DEFAULT_LIMIT,
    Creator,
    Guest,
    MatchPlan,
    check_starter,
    create_match,
)
from service.matches.decks import deck_names
from service.messages import refusals
from service.runtime.tokens import new_nonce
from service.runtime.transaction import transaction
from service.store import AtDeadline, MatchRow, lock
from service.web.context import site
from service.web.pages.layout import browser_zone, render, visitor_language
from service.web.pages.lookup import seat_path
from service.web.pages.session import csrf_token, is_own_form, signed_in

pages = Blueprint("start", __name__)

_OTHER_SEATS = range(1, max(game.players[-1] for game in GAMES.values()))


@pages.get("/")
def show() -> str:
    return _page()


@pages.post("/")
def start() -> ResponseReturnValue:
    try:
        return redirect(_open(_plan_in_form()), 303)
    except Refusal as refusal:
        return _page(refusal), 403 if isinstance(refusal, refusals.MayNotStart) else 422


@pages.get("/check-your-mail")
def check_your_mail() -> str:
    game = request.args.get("game")
    return render("web/check_your_mail.html", game=game if game in GAMES else next(iter(GAMES)))


@pages.get("/rules/<game>")
def rules(game: str) -> str:
    if game not in GAMES:
        abort(404)
    return render("web/rules.html", game=GAMES[game], **_bot_form_values())


def _page(refusal: Refusal | None = None) -> str:
    with site().store.read() as session:
        player = signed_in(session)
        decks = {game: deck_names(session, game) for game in GAMES}
    own = {"name": player.name, "address": player.address} if player else {}
    return render(
        "web/start.html",
        games=GAMES.values(),
        decks=decks,
        default_limit=DEFAULT_LIMIT,
        other_seats=_OTHER_SEATS,
        typed=request.form if refusal else own | {"game": request.args.get("game")},
        refusal=refusal,
        csrf=csrf_token(),
        **_bot_form_values(),
    )


def _bot_form_values() -> dict[str, Any]:
    return {"once": new_nonce(), "anyone_may_start": site().config.lets_start(None)}


def _open(plan: MatchPlan) -> str:
    """Open the match, unless this very form has done so already, and say where to go."""
    fields = (request.form.get("once") or new_nonce(), plan)
    match_id = site().tokens.derive(ascii(fields))
    address = plan.guests[0].address
    with transaction(site()) as tx:
        player = signed_in(tx.session) if is_own_form() else None
        is_known = player is not None and address is not None and player.address == address.lower()
        lock(tx.session, f"open:{match_id}")
        match = tx.session.get(MatchRow, match_id)
        if match is None:
            check_starter(tx, address)
            creator = Creator.STARTER if is_known else Creator.ANYONE
            match = create_match(tx, replace(plan, match_id=match_id), creator).row
        starter = match.starter
    if is_known or address is None:
        return seat_path(starter)
    return url_for(".check_your_mail", game=plan.game)


def _plan_in_form() -> MatchPlan:
    form = request.form
    game = form.get("game", "")
    starter = Guest(
        form.get("name", ""),
        form.get("address", "").strip() or None,
        language=visitor_language(),
        zone=form.get("zone", "").strip() or browser_zone(),
    )
    return MatchPlan(
        game,
        [starter, *_others_in_form(starter.zone if "suggest_zone" in form else None)],
        options={
            name.removeprefix(f"{game}."): value
            for name, value in form.items()
            if name.startswith(f"{game}.") and value.strip()
        },
        turn_limit=form.get("limit", "").strip() or DEFAULT_LIMIT,
        at_deadline=form.get("at_deadline", AtDeadline.STAND_IN),
    )


def _others_in_form(zone: str | None) -> Iterator[Guest]:
    for seat in _OTHER_SEATS:
        kind = request.form.get(f"kind{seat}", "friend")
        name, address, language = (
            request.form.get(f"{field}{seat}", "").strip()
            for field in ("name", "address", "language")
        )
        if kind in ("bot", "open"):
            yield Guest(bot=kind == "bot", open=kind == "open")
        elif kind == "friend" and (name or address):
            yield Guest(name, address, language=language or visitor_language(), zone=zone)
