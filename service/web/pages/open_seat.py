"""The shareable link, by which anyone may take an open seat."""

import json
from dataclasses import replace

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue
from sqlmodel import select

from engine import Refusal
from service.play.commands import Command
from service.play.inbox import Origin
from service.play.owed import remark
from service.play.people import checked_address, checked_name
from service.play.seating import seating_of
from service.play.sights import NO_LOG, sight_of
from service.play.tokens import Purpose, new_nonce
from service.store import MatchRow, Seat, Session, Way
from service.web.context import site
from service.web.pages.finding import nonce_in, seat_path
from service.web.pages.frame import browser_zone, dead_link, render, visitor_language
from service.web.pages.orders import Answer, answer_to, carry
from service.web.pages.seat import origin_of
from service.web.pages.visitor import csrf_token, is_own_form, signed_in

pages = Blueprint("open_seat", __name__)


@pages.get("/j/<token>")
def show(token: str) -> ResponseReturnValue:
    return _page(token, answer_to(_origin(token, as_player=True)))


@pages.post("/j/<token>")
def sit(token: str) -> ResponseReturnValue:
    origin, address = _origin(token, is_own_form()), request.form.get("address", "").strip()
    try:
        address = address and checked_address(address)
        wish = {
            "name": checked_name(request.form.get("name", "")),
            "language": visitor_language(),
            "zone": browser_zone(),
        }
    except Refusal as refusal:
        refused = remark("refused", line="", rule=refusal.rule, details=refusal.details)
        return _page(token, Answer(remarks=[refused], typed=request.form))
    # The key leads to the seat's link, so no other visitor may be able to arrive at it.
    form_key = request.form.get("once") or new_nonce()
    answer = carry(origin, [Command("sit", json.dumps(wish))], form_key)
    if answer.pending and address:
        # The address needs a seat to go to, so the page offers this very form again.
        return _page(token, replace(answer, typed=request.form.to_dict() | {"once": form_key}))
    return answer.see_at(request.path) if answer.pending else _page(token, answer, address)


def _match_for(session: Session, token: str) -> MatchRow:
    named = select(MatchRow).where(MatchRow.open_nonce == nonce_in(Purpose.OPEN_SEAT, token))
    return session.exec(named).first() or dead_link(Purpose.OPEN_SEAT)


def _origin(token: str, as_player: bool) -> Origin:
    with site().store.read() as session:
        match = _match_for(session, token)
        player = signed_in(session) if as_player else None
        if player:
            return Origin(Way.ACCOUNT, match.id, player_id=player.id)
        return Origin(Way.LINK, match.id)


def _page(token: str, answer: Answer, address: str = "") -> ResponseReturnValue:
    if seated := answer.find("seated"):
        return _on_to_seat(seated["seat_id"], address)
    with site().store.read() as session:
        player, seating = signed_in(session), seating_of(session, _match_for(session, token).id)
        page = render(
            "web/open_seat.html",
            sight=sight_of(site(), session, seating, None, NO_LOG),
            here=request.path,
            answer=answer,
            own_name=player and player.name,
            csrf=csrf_token(),
            once=new_nonce(),
        )
    return page, answer.status


def _on_to_seat(seat_id: int, address: str) -> ResponseReturnValue:
    with site().store.read() as session:
        seat = session.get_one(Seat, seat_id)
    if not address:
        return redirect(seat_path(seat), 303)
    answer = carry(origin_of(seat), [Command("set", f"address {address}")], "sitting down")
    return answer.see_at(seat_path(seat))
