"""A seat's page, and all that can be done from it."""

from dataclasses import replace

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue
from sqlmodel import Session

from service.actions import undo
from service.actions.rematch import is_offered_a_rematch
from service.commands import Command
from service.inbox.queue import LONGEST_MOVE, Origin
from service.messages import notices
from service.runtime.tokens import Purpose
from service.store import MatchRow, Seat, Status, Way
from service.views.channels import channels_view
from service.views.match import MatchView, match_view, open_seat_token
from service.views.my_matches import count_matches
from service.views.preferences import Preferences
from service.views.pulses import Pulse, of_seats, seat_pulse
from service.web.context import site
from service.web.pages.drafting import drafting_at
from service.web.pages.forms import (
    PLAYER_VERBS,
    FormResult,
    commands_in_form,
    result_of,
    submit_and_wait,
)
from service.web.pages.layout import browser_zone, dead_link, render
from service.web.pages.lookup import nonce_in, seat_for, seat_path
from service.web.pages.push import PUSH_VERBS, confined_to, switch_push
from service.web.pages.seat_cookie import remember_seat
from service.web.pages.session import signed_in
from service.web.pages.spectators import log_asked_for, match_values
from service.web.waiting import answer_pulse

pages = Blueprint("seat", __name__)

_MOVE_VERBS = ("move", "try")
_VERBS = PLAYER_VERBS | {
    *("join", "decline", "invite", "start", "rematch"),
    *("say", "note", "nudge", "give", "end", "resign", "signin", "handover"),
    *("undo", undo.ALLOW, undo.REFUSE),
}


@pages.get("/s/<token>")
def show(token: str) -> ResponseReturnValue:
    with site().store.read() as session:
        seat = seat_for(session, token)
    return _page(token, result_of(origin_of(seat)))


@pages.post("/s/<token>")
def act(token: str) -> ResponseReturnValue:
    verb = request.form.get("verb", "move")
    with site().store.read() as session:
        seat = seat_for(session, token)
        reader = reader_at(seat)
        only = confined_to(session, seat) if verb in PUSH_VERBS else seat
    if seat.player_id and verb in PUSH_VERBS:
        return _page(token, switch_push(verb, seat.player_id, only))
    if verb in _MOVE_VERBS:
        commands = [Command(f"typed-{verb}", _move_in_form())]
    else:
        commands = commands_in_form(verb, _VERBS, reader)
    # A ruling raises the revision, so a form posted twice has one key and the next form another.
    form_key = request.form.get("revision", str(seat.revision))
    # The browser's zone is saved only on a POST: mail scanners open links, and some run scripts.
    if reader.zone is None and not request.form.get("zone") and (zone := browser_zone()):
        commands.insert(0, Command("set", f"zone {zone}"))
    origin = replace(origin_of(seat), is_live=_is_from_live_page())
    answer = submit_and_wait(origin, commands, form_key, request.form.get("prompt"))
    if answer.typed:
        return _page(token, answer)
    # Talk and settings leave a half-made move, and the whole log, as they are.
    kept = () if verb == "move" else ("prompt", "draft", "log")
    draft = {name: value for name, value in request.args.items() if name in kept}
    return answer.see_at(seat_path(seat), **draft)


@pages.get("/s/<token>/pulse")
def pulse(token: str) -> ResponseReturnValue:
    of_seat = Pulse(of_seats, nonce_in(Purpose.SEAT, token))
    with site().store.read() as session:
        return answer_pulse(session, of_seat) or dead_link(Purpose.SEAT)


def origin_of(seat: Seat) -> Origin:
    return Origin(Way.LINK, seat.match_id, seat.id)


def reader_at(seat: Seat) -> Preferences:
    """A bot's seat, or an open one, has no player and so no page."""
    return Preferences.of(seat.player or dead_link(Purpose.SEAT), site().now(), seat.name)


def _is_from_live_page() -> bool:
    """The browser says so of a form that the page's script sent, and not of one that navigates."""
    return request.headers.get("Sec-Fetch-Dest") == "empty"


def _move_in_form() -> str:
    typed = request.form.get("move", "")
    return abort(413) if len(typed) > LONGEST_MOVE else typed


def _page(token: str, answer: FormResult) -> ResponseReturnValue:
    with site().store.read() as session:
        seat = seat_for(session, token)
        if rematch := answer.first(notices.Rematch):
            again = session.get(Seat, rematch.seat_id)
            # It may have been pruned since, and SQLite can give its id to another seat.
            if again and again.player_id == seat.player_id:
                return redirect(seat_path(again), 303)
            answer = FormResult()
        match, view = seat.match, match_view(site(), session, seat.match, seat.id, log_asked_for())
        if request.args.get("as_of", _moment(view)) != _moment(view):
            answer = FormResult()
        if match.open_nonce and match.status == Status.INVITING:
            remember_seat(session, seat)
        values = match_values(match, view) | vars(drafting_at(session, seat, view))
        values |= {
            "moment": _moment(view),
            "here": seat_path(seat),
            "pulse": seat_pulse(match.revision, seat.revision),
            "revision": seat.revision,
            "open_seat_link": _open_seat_link(match, view),
            "rematch_on_offer": is_offered_a_rematch(session, seat),
            "others_waiting": _others_waiting(session, seat),
        }
        reader = reader_at(seat)
        assert seat.player
        values["channels"] = channels_view(session, seat.player, confined_to(session, seat))
    return render("web/match.html", reader=reader, answer=answer, **values), answer.status


def _moment(view: MatchView) -> str:
    """While this stays the same, a refusal or a tried move is still about the reader's question."""
    prompt = view.scene.prompt if view.scene else None
    return f"{view.status}.{prompt.key if prompt else ''}"


def _open_seat_link(match: MatchRow, view: MatchView) -> str | None:
    token = open_seat_token(site(), match, view)
    return token and f"/j/{token}"


def _others_waiting(session: Session, seat: Seat) -> int:
    """Told only to the seat's own player, signed in. The link alone opens just this seat."""
    player = signed_in(session)
    if player is None or player.id != seat.player_id:
        return 0
    return count_matches(session, player, other_than=seat.match_id).waiting
