"""What every page shares: the reader's language and time zone, and the layout around it."""

from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import Any, NoReturn
from urllib.parse import unquote, urlencode

from flask import Response, abort, current_app, request, session

from engine import Refusal
from service.render.environment import environment, game_templates
from service.render.wording import Wording
from service.text.languages import LANGUAGES
from service.text.zones import parse_zone
from service.views.preferences import Preferences
from service.web.context import site, static_url

PLAIN_TEXT = {"Content-Type": "text/plain"}

_LANGUAGE_LASTS = timedelta(days=365)


def render(template: str, *, reader: Preferences | None = None, **values: Any) -> str:
    """`reader` is the player whose page this is. It reads nothing from the store."""
    language = reader.language if reader else visitor_language()
    zone = (reader and reader.zone) or browser_zone()
    shared = {
        "reader": reader,
        "wording": Wording(language, zone, site().now()),
        "look_of": partial(game_templates, language=language),
        "languages": LANGUAGES,
        "in_language": _in_language,
        "browser_zone": browser_zone(),
        "static_url": static_url,
        "can_post": bool(site().config.notify_origins),
        "has_mailroom": current_app.config["HAS_MAILROOM"],
    }
    return environment(language).get_template(template).render(shared | values)


def error_page(status: int, limit: str | None = None) -> str:
    return render("web/error.html", status=status, limit=limit)


def dead_link(kind: str) -> NoReturn:
    """The same page whether the link was mistyped, revoked or used up."""
    abort(Response(render("web/dead_link.html", kind=kind), 404))


def visitor_language() -> str:
    chosen = (request.args.get("lang"), request.cookies.get("lang"), session.get("language"))
    accepted = (tag[:2].lower() for tag, quality in request.accept_languages if quality)
    return next((each for each in (*chosen, *accepted) if each in LANGUAGES), "en")


def browser_zone() -> str | None:
    """The page's script leaves the zone in a cookie."""
    if name := request.cookies.get("zone"):
        with suppress(Refusal):
            return parse_zone(unquote(name))
    return None


def remember_language(response: Response) -> Response:
    if (language := request.args.get("lang", "")) in LANGUAGES:
        secure = current_app.config["SESSION_COOKIE_SECURE"]
        response.set_cookie(
            "lang", language, _LANGUAGE_LASTS, secure=secure, httponly=True, samesite="Lax"
        )
    return response


def _in_language(language: str) -> str:
    return "?" + urlencode(request.args.to_dict() | {"lang": language})
