"""Signing in by a mailed link, and the page of a player's own matches and settings."""

from flask import Blueprint, abort, redirect, request, session
from flask.typing import ResponseReturnValue

from engine import Refusal
from service.inbox.queue import Origin
from service.players import sign_in
from service.runtime.tokens import Purpose, new_nonce
from service.runtime.transaction import transaction
from service.store import Player, Status, Way
from service.text.addresses import pasted_address
from service.views.channels import channels_view
from service.views.club import my_clubs
from service.views.my_matches import MOST_LISTED, count_matches, my_matches
from service.views.preferences import Preferences
from service.views.pulses import Pulse, of_players
from service.views.rivalries import rivalries
from service.web import visitors
from service.web.context import site
from service.web.pages.forms import (
    PLAYER_VERBS,
    FormResult,
    commands_in_form,
    result_of,
    submit_and_wait,
)
from service.web.pages.layout import dead_link, render
from service.web.pages.lookup import mail_for
from service.web.pages.push import PUSH_VERBS, switch_push
from service.web.pages.session import (
    begin_session,
    csrf_token,
    end_session,
    is_own_form,
    revoked_player,
    signed_in,
)
from service.web.waiting import answer_pulse

pages = Blueprint("account", __name__)

_FINISHED_SHOWN = 20


@pages.get("/me")
def show() -> ResponseReturnValue:
    player = _player()
    if player is None:
        return _sign_in_page()
    return _page(player, result_of(_origin(player)))


@pages.post("/me")
def act() -> ResponseReturnValue:
    player = _player()
    if player is None:
        return _sign_in_page(was_too_late=True), 403
    if not is_own_form():
        abort(403)
    if (verb := request.form.get("verb", "")) in PUSH_VERBS:
        answer = switch_push(verb, player.id)
        return _page(_player() or abort(403), answer)
    now_set = Preferences.of(player, site().now())
    commands = commands_in_form(verb, PLAYER_VERBS, now_set)
    answer = submit_and_wait(_origin(player), commands, request.form.get("once") or new_nonce())
    player = _player() or abort(403)
    session["language"] = player.language
    return _page(player, answer) if answer.typed else answer.see_at("/me")


@pages.get("/me/pulse")
def pulse() -> ResponseReturnValue:
    with site().store.read() as store:
        player = signed_in(store) or abort(404)
        return answer_pulse(store, Pulse(of_players, player.id)) or abort(404)


@pages.get("/me/next")
def next_match() -> ResponseReturnValue:
    """The most pressing match that waits for me, other than the one named by `after`."""
    with site().store.read() as store:
        player = signed_in(store)
        for match in my_matches(site(), store, player, most=2) if player else ():
            if match.waits_for_me and match.id != request.args.get("after"):
                return redirect(f"/s/{match.seat_token}")
    return redirect("/me")


@pages.post("/me/link")
def ask_for_link() -> ResponseReturnValue:
    address = request.form.get("address", "")
    try:
        address = pasted_address(address)
        with transaction(site()) as tx:  # whether or not a mail goes, which must not show
            visitors.count_mails(tx)
        sign_in.mail_sign_in_link(site(), address)
    except Refusal as refusal:
        return _sign_in_page(refusal), visitors.status_of(refusal.rule)
    return redirect("/me?sent", 303)


@pages.post("/me/out")
def sign_out() -> ResponseReturnValue:
    if session and not is_own_form():
        abort(403)
    if player := _player():  # or this browser would go on getting links to their seats
        switch_push("unsubscribe", player.id)
    end_session()
    return redirect("/me", 303)


@pages.route("/in/<token>", methods=["GET", "POST"])
def open_link(token: str) -> ResponseReturnValue:
    with site().store.read() as store:
        mail = mail_for(store, Purpose.SIGN_IN, token)
        player, visitor = store.get_one(Player, mail.player_id), signed_in(store)
        is_live = sign_in.can_sign_in(store, mail, site().now())
    if not is_live:
        return redirect("/me", 303) if visitor is player else dead_link(Purpose.SIGN_IN)
    if request.method != "POST":
        return render("web/welcome.html", reader=Preferences.of(player, site().now()))
    # Otherwise another site could sign its visitors in to an account of its own choosing.
    if request.headers.get("Sec-Fetch-Site") == "cross-site":
        abort(403)
    begin_session(sign_in.sign_in(site(), mail) or dead_link(Purpose.SIGN_IN))
    return redirect("/me", 303)


def _player() -> Player | None:
    with site().store.read() as store:
        return signed_in(store)


def _origin(player: Player) -> Origin:
    return Origin(Way.ACCOUNT, player_id=player.id)


def _sign_in_page(refusal: Refusal | None = None, was_too_late: bool = False) -> str:
    with site().store.read() as store:
        was_revoked = revoked_player(store) is not None
    return render(
        "web/sign_in.html",
        sent="sent" in request.args,
        refusal=refusal,
        address=request.form.get("address", ""),
        was_revoked=was_revoked,
        was_too_late=was_too_late,
        site_address=site().config.address,
    )


def _page(player: Player, answer: FormResult) -> ResponseReturnValue:
    with site().store.read() as store:
        count = count_matches(store, player)
        last_page = max(count.under_way - 1, 0) // MOST_LISTED + 1
        number = min(max(request.args.get("page", 1, type=int), 1), last_page)
        skip = (number - 1) * MOST_LISTED
        page = render(
            "web/me.html",
            reader=Preferences.of(player, site().now()),
            address=player.address,
            channels=channels_view(store, player, None),
            matches=my_matches(site(), store, player, skip=skip),
            count=count,
            page_number=number,
            skipped=skip,
            finished=my_matches(site(), store, player, [Status.FINISHED], _FINISHED_SHOWN),
            clubs=my_clubs(site(), store, player),
            rivalries=rivalries(store, player),
            pulse=Pulse(of_players, player.id).read(store),
            answer=answer,
            csrf=csrf_token(),
            once=new_nonce(),
        )
    return page, answer.status
