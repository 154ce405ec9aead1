"""The shareable link, by which anyone may take an open seat."""

import json
from dataclasses import replace

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue
from sqlmodel import Session, select
from werkzeug import Response

from engine import Refusal
from service.commands import Command
from service.inbox.queue import Origin
from service.messages import notices
from service.runtime.tokens import Purpose, new_nonce
from service.runtime.transaction import transaction
from service.store import MatchRow, Seat, Way
from service.text.addresses import pasted_address
from service.text.names import checked_name
from service.views.match import NO_LOG, match_view
from service.web import visitors
from service.web.context import site
from service.web.pages.forms import FormResult, result_of, submit_and_wait
from service.web.pages.layout import browser_zone, dead_link, render, visitor_language
from service.web.pages.lookup import nonce_in, seat_path
from service.web.pages.seat import origin_of
from service.web.pages.seat_cookie import remember_seat, remembered_seat
from service.web.pages.session import csrf_token, is_own_form, signed_in

pages = Blueprint("open_seat", __name__)


@pages.get("/j/<token>")
def show(token: str) -> ResponseReturnValue:
    if own := _own_seat(token):
        return redirect(seat_path(own), 303)
    return _page(token, result_of(_origin(token, as_player=True)))


@pages.post("/j/<token>")
def sit(token: str) -> ResponseReturnValue:
    if own := _own_seat(token):
        return redirect(seat_path(own), 303)
    origin, address = _origin(token, is_own_form()), request.form.get("address", "").strip()
    try:
        address = address and pasted_address(address)
        if address:  # which is counted once there is a seat for it
            with transaction(site()) as tx:
                visitors.require_mail_left(tx)
        wish = {
            "name": checked_name(request.form.get("name", "")),
            "language": visitor_language(),
            "zone": browser_zone(),
            "address": address,
        }
    except Refusal as refusal:
        return _page(token, FormResult(notices=[notices.Refused.of(refusal)], typed=request.form))
    # The key leads to the seat's link, so no other visitor may be able to arrive at it.
    form_key = request.form.get("once") or new_nonce()
    answer = submit_and_wait(origin, [Command("sit", json.dumps(wish))], form_key)
    if answer.pending and address:
        # The address needs a seat to go to, so the page offers this very form again.
        return _page(token, replace(answer, typed=request.form.to_dict() | {"once": form_key}))
    return answer.see_at(request.path) if answer.pending else _page(token, answer, address)


def shared_match(session: Session, token: str) -> MatchRow:
    named = select(MatchRow).where(MatchRow.open_nonce == nonce_in(Purpose.OPEN_SEAT, token))
    return session.exec(named).first() or dead_link(Purpose.OPEN_SEAT)


def _own_seat(token: str) -> Seat | None:
    """The seat of whoever is signed in, or the one that this browser took or has shown."""
    with site().store.read() as session:
        match, player = shared_match(session, token), signed_in(session)
        taken = remembered_seat(session, match)
        own = (
            seat for seat in match.players if seat is taken or (player and seat.player is player)
        )
        return next(own, None)


def _origin(token: str, as_player: bool) -> Origin:
    with site().store.read() as session:
        match = shared_match(session, token)
        player = signed_in(session) if as_player else None
        if player:
            return Origin(Way.ACCOUNT, match.id, player_id=player.id)
        return Origin(Way.LINK, match.id)


def _page(token: str, answer: FormResult, address: str = "") -> ResponseReturnValue:
    if seated := answer.first(notices.Seated):
        return _on_to_seat(seated.seat_id, address)
    with site().store.read() as session:
        player, match = signed_in(session), shared_match(session, token)
        page = render(
            "web/open_seat.html",
            view=match_view(site(), session, match, None, NO_LOG),
            here=request.path,
            answer=answer,
            own_name=player and player.name,
            csrf=csrf_token(),
            once=new_nonce(),
        )
    return page, answer.status


def _on_to_seat(seat_id: int, address: str) -> Response:
    with site().store.read() as session:
        seat = session.get_one(Seat, seat_id)
        remember_seat(session, seat)
    commands = [Command("set", f"address {address}")] if address else []
    return submit_and_wait(origin_of(seat), commands, "sitting down").see_at(seat_path(seat))
