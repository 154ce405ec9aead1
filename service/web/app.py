"""The Flask app. Links come from the base URL alone, and never from a proxy's headers."""

from dataclasses import dataclass
from functools import partial

from flask import Flask, Response, abort, send_file

from service.mail.incoming.intake import receive
from service.runtime.site import Site
from service.web.api.clubs import api as clubs_api
from service.web.api.matches import api
from service.web.api.openapi import api as openapi
from service.web.body_limits import refuse_large_body
from service.web.console import add_console
from service.web.context import static_files
from service.web.errors import add_error_handlers
from service.web.health import host
from service.web.mail_hooks import inbound_hooks
from service.web.mailroom import mailroom
from service.web.pages import add_pages

_YEAR_SECONDS = 365 * 24 * 3600


@dataclass(frozen=True)
class WebConfig:
    host_token: str | None = None
    inbound_secret: str | None = None
    has_mailroom: bool = False
    proxies: int | None = None


def create_app(site: Site, web: WebConfig) -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.extensions["site"] = site
    app.config.update(
        SECRET_KEY=site.tokens.cookie_key(),
        SESSION_COOKIE_SECURE=(site.config.base_url or "").startswith("https:"),
        SESSION_COOKIE_SAMESITE="Lax",
        HOST_TOKEN=web.host_token,
        HAS_MAILROOM=web.has_mailroom,
        PROXIES=web.proxies,
    )
    app.before_request(refuse_large_body)
    add_error_handlers(app)
    add_pages(app)
    add_console(app)
    app.add_url_rule("/static/<path:name>", view_func=_static_file)
    app.register_blueprint(api)
    app.register_blueprint(clubs_api)
    app.register_blueprint(openapi)
    app.register_blueprint(host)
    if web.inbound_secret:
        app.register_blueprint(inbound_hooks(partial(receive, site), web.inbound_secret))
    if web.has_mailroom:
        app.register_blueprint(mailroom)
    return app


def _static_file(name: str) -> Response:
    return send_file(static_files().get(name) or abort(404), max_age=_YEAR_SECONDS)
