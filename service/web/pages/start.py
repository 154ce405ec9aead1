"""The front page, on which a match is started, and the games' rules."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from engine import GAMES, Refusal
from service.matches.create import (
    DEFAULT_LIMIT,
    Creator,
    MatchPlan,
    check_starter,
    create_match,
)
from service.matches.decks import deck_names
from service.players.lookup import find_player
from service.runtime.tokens import new_nonce
from service.runtime.transaction import Transaction, transaction
from service.store import MatchRow, Player, lock
from service.web import visitors
from service.web.context import site
from service.web.pages.layout import render
from service.web.pages.lookup import seat_path
from service.web.pages.session import csrf_token, is_from_this_site, is_own_form, signed_in
from service.web.pages.start_form import OTHER_SEATS, StartForm

pages = Blueprint("start", __name__)


@pages.get("/")
def show() -> str:
    return _page()


@pages.post("/")
def start() -> ResponseReturnValue:
    player = _starter()
    form = StartForm(player)
    try:
        return redirect(_open(form.plan(), player), 303)
    except Refusal as refusal:
        return _page(refusal, form.field_of(refusal)), visitors.status_of(refusal.rule)


@pages.get("/check-your-mail")
def check_your_mail() -> str:
    game = request.args.get("game")
    return render("web/check_your_mail.html", game=game if game in GAMES else next(iter(GAMES)))


@pages.get("/rules/<game>")
def rules(game: str) -> str:
    if game not in GAMES:
        abort(404)
    return render("web/rules.html", game=GAMES[game], **_bot_form_values(_signed_in()))


def _signed_in() -> Player | None:
    with site().store.read() as session:
        return signed_in(session)


def _starter() -> Player | None:
    """The button for playing a bot has no token, so it may start only what mails nobody else."""
    names_address = any(field.startswith("address") for field in request.form)
    return _signed_in() if is_own_form() or (is_from_this_site() and not names_address) else None


def _page(refusal: Refusal | None = None, faulty: str | None = None) -> str:
    with site().store.read() as session:
        player = signed_in(session)
        decks = {game: deck_names(session, game) for game in GAMES}
    own = {"name": player.name, "address": player.address} if player else {}
    return render(
        "web/start.html",
        games=GAMES.values(),
        decks=decks,
        default_limit=DEFAULT_LIMIT,
        other_seats=OTHER_SEATS,
        typed=request.form if refusal else own | {"game": request.args.get("game")},
        refusal=refusal,
        faulty=faulty,
        csrf=csrf_token(),
        **_bot_form_values(player),
    )


def _bot_form_values(player: Player | None) -> dict[str, Any]:
    may_start = site().config.lets_start(player.address if player else None)
    return {"once": new_nonce(), "anyone_may_start": may_start}


def _open(plan: MatchPlan, player: Player | None) -> str:
    """Open the match, unless this very form has done so already, and say where to go."""
    fields = (request.form.get("once") or new_nonce(), plan)
    match_id = site().tokens.derive(ascii(fields))
    address = plan.guests[0].address
    is_known = player is not None and player.address == address
    with transaction(site()) as tx:
        lock(tx.session, f"open:{match_id}")
        match = tx.session.get(MatchRow, match_id)
        if match is None:
            check_starter(tx, address)
            visitors.count_start(tx)
            visitors.count_mails(tx, _strangers_in(tx, plan) if is_known else bool(address))
            creator = Creator.STARTER if is_known else Creator.ANYONE
            match = create_match(tx, replace(plan, match_id=match_id), creator).row
        starter = match.starter
    if is_known or address is None:
        return seat_path(starter)
    return url_for(".check_your_mail", game=plan.game)


def _strangers_in(tx: Transaction, plan: MatchPlan) -> int:
    guests = (find_player(tx.session, guest.address) for guest in plan.guests if guest.address)
    return sum(not (each and each.has_answered) for each in guests)
