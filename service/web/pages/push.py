"""What a browser needs to put the site on a Home Screen and take push, and turning that on."""

from flask import Blueprint, Response, jsonify, request, send_file
from flask.typing import ResponseReturnValue
from sqlmodel import Session

from engine import Refusal
from service.channels.push import public_key, read_subscription
from service.messages import channels as messages
from service.messages.notices import Notice, Refused
from service.players import channels
from service.runtime.transaction import transaction
from service.store import Player, Seat
from service.web.context import site, static_files, static_url
from service.web.pages.forms import FormResult
from service.web.pages.layout import PLAIN_TEXT
from service.web.pages.lookup import seat_for, seat_path
from service.web.pages.session import signed_in

pages = Blueprint("push", __name__)

PUSH_VERBS = ("subscribe", "unsubscribe")

_NIGHT = "#1d1530"


@pages.get("/service-worker.js")
def service_worker() -> Response:
    """At the root, since a worker can reach only the pages below its own address."""
    return send_file(static_files()["channels/service-worker.js"])


@pages.get("/push-key")
def key() -> ResponseReturnValue:
    return public_key(site()), PLAIN_TEXT


@pages.get("/app.webmanifest")
def manifest() -> Response:
    return _manifest("/me")


@pages.get("/s/<token>/app.webmanifest")
def manifest_of_seat(token: str) -> Response:
    """For someone who is not signed in, the seat's link is the only way back."""
    with site().store.read() as session:
        return _manifest(seat_path(seat_for(session, token)))


def confined_to(session: Session, seat: Seat) -> Seat | None:
    """A push holds a seat's link, so one seat's link must not turn it on for the others."""
    visitor = signed_in(session)
    is_all_they_have = seat.player is not None and seat.player.address is None
    return None if is_all_they_have or (visitor and visitor.id == seat.player_id) else seat


def switch_push(verb: str, player_id: int, only: Seat | None = None) -> FormResult:
    """Not by the inbox, which would keep the subscription after it has ended."""
    answer: Notice
    try:
        given = read_subscription(request.form.get("text", "")) if verb == "subscribe" else None
        with transaction(site()) as tx:
            player = tx.session.get_one(Player, player_id)
            if given:
                channels.subscribe(tx, player, *given, only)
            else:
                channels.unsubscribe(tx.session, player, request.form.get("device", ""))
        answer = messages.PushOn(only is not None) if given else messages.PushOffHere()
    except Refusal as refusal:
        answer = Refused.of(refusal)
    return FormResult(notices=[answer])


def _manifest(start_url: str) -> Response:
    icons = [
        {"src": static_url(f"channels/icon-{size}.png"), "sizes": f"{size}x{size}", "purpose": use}
        for size in (192, 512)
        for use in ("any", "maskable")
    ]
    response = jsonify(
        name="Ghostpost",
        start_url=start_url,
        scope="/",
        display="standalone",
        background_color=_NIGHT,
        theme_color=_NIGHT,
        icons=icons,
    )
    response.mimetype = "application/manifest+json"
    return response
