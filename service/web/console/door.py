"""Signing in to the host's pages. The cookie is their own, and no player's session counts."""

from datetime import timedelta
from typing import Any, NoReturn

from flask import Blueprint, Response, abort, current_app, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from service.admin import console
from service.runtime.tokens import Purpose
from service.web.context import site
from service.web.pages.layout import render

blueprint = Blueprint("console_door", __name__, url_prefix="/host")

_COOKIE = "host"


def require_session() -> None:
    """A POST must also come from a page that this very session was given."""
    g.host_session = _session() or _keep_out("signed out", 403)
    if request.method == "POST":
        sent = site().tokens.nonce(Purpose.HOST_FORM, request.form.get("csrf", ""))
        if sent != g.host_session:
            abort(403)


def csrf_token() -> str:
    return site().tokens.issue(Purpose.HOST_FORM, g.host_session)


@blueprint.route("/in/<token>", methods=["GET", "POST"])
def sign_in(token: str) -> ResponseReturnValue:
    """A GET spends nothing, since terminals and chat programs fetch links to preview them."""
    inside = redirect(url_for("console.health"), 303)
    if request.method != "POST" and console.is_fresh_link(site(), token):
        return _door("open")
    if request.method == "POST" and (begun := console.begin_session(site(), token)):
        inside.set_cookie(_COOKIE, begun, console.SESSION_LASTS, **_cookie_options())
    elif not _session():
        _keep_out("spent", 404)
    return inside


@blueprint.post("/out")
def sign_out() -> ResponseReturnValue:
    require_session()
    console.end_session(site(), g.host_session)
    outside = redirect(url_for("console.health"), 303)
    outside.delete_cookie(_COOKIE, **_cookie_options())
    return outside


def _session() -> str | None:
    return console.live_session(site(), request.cookies.get(_COOKIE, ""))


def _cookie_options() -> dict[str, Any]:
    secure = current_app.config["SESSION_COOKIE_SECURE"]
    return {"path": "/host", "secure": secure, "httponly": True, "samesite": "Strict"}


def _keep_out(why: str, status: int) -> NoReturn:
    abort(Response(_door(why), status))


def _door(state: str) -> str:
    hours = console.SESSION_LASTS // timedelta(hours=1)
    return render("host/door.html", state=state, hours=hours)
