"""The security headers of every response, and the response to a request that fails."""

import logging
from traceback import format_tb

from flask import Flask, Response, make_response, request
from werkzeug.exceptions import HTTPException

from service.inbox.queue import OriginGone
from service.store import OUTAGES
from service.web.body_limits import BodyTooLarge
from service.web.pages import error_page

log = logging.getLogger(__name__)

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'; manifest-src 'self'"
    ),
    # A page's address is often the key to a seat.
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_SENTENCES = {
    404: "There is nothing at this address.",
    405: "This address does not take that method.",
    500: "Something went wrong on our side.",
    503: "The service is down for a moment. Try again shortly.",
}


class Problem(Exception):
    """A request that a program made is refused, in one sentence."""

    def __init__(self, status: int, sentence: str) -> None:
        super().__init__(sentence)
        self.status = status


def add_error_handlers(app: Flask) -> None:
    app.after_request(_add_headers)
    app.register_error_handler(Problem, lambda problem: _as_json(problem.status, str(problem)))
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(OriginGone, lambda _: _failure(404))
    app.register_error_handler(Exception, _crashed)
    for outage in OUTAGES:
        app.register_error_handler(outage, _store_is_down)


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _refused(error: HTTPException) -> Response:
    limit = error.limit if isinstance(error, BodyTooLarge) else None
    response = _failure(error.code or 500, error.description, limit)
    response.headers.extend((name, value) for name, value in error.get_headers() if name == "Allow")
    return response


def _store_is_down(_: Exception) -> Response:
    log.warning("The store is out of reach")
    response = _failure(503)
    response.headers["Retry-After"] = "5"
    return response


def _crashed(error: Exception) -> Response:
    # Flask would log the path and the message, and either may hold a token.
    trace = "".join(format_tb(error.__traceback__))
    log.error("%s failed with %s\n%s", request.endpoint, type(error).__name__, trace)
    return _failure(500)


def _failure(status: int, description: str | None = None, limit: str | None = None) -> Response:
    if request.path.startswith(("/api/", "/inbound/", "/healthz", "/metrics")):
        return _as_json(status, _SENTENCES.get(status, description or "The request is malformed."))
    return make_response(error_page(status, limit), status)


def _as_json(status: int, sentence: str) -> Response:
    response = make_response({"error": sentence}, status)
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
