"""Gunicorn, set up from our settings and not from a command line of its own."""

import logging
import socket
from collections.abc import Callable

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.http.errors import ParseException
from werkzeug.exceptions import BadRequest

from ghostpost.settings import Endpoint
from ghostpost.wiring import WEB_THREADS, binding


class Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, app: Flask, endpoint: Endpoint, processes: int, in_each_process: Callable[[], None]
    ) -> None:
        # Gunicorn itself would try a taken port five times over, and say so in ten lines.
        with binding("HTTP", endpoint):
            family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
            socket.create_server(endpoint, family=family).close()
        logging.getLogger("gunicorn.error").addFilter(_without_request)
        # A body is parsed only as the app reads it, so that is where a malformed one fails.
        app.register_error_handler(
            ParseException, lambda _: app.handle_user_exception(BadRequest())
        )
        self._app = app
        self._options = {
            "bind": str(endpoint),
            "workers": processes,
            "worker_class": "gthread",
            "threads": WEB_THREADS,
            "post_worker_init": lambda _: in_each_process(),
            # Longer than a request waits for its ruling.
            "graceful_timeout": 8,
            # By default a proxy on loopback may set the scheme and the path's prefix.
            "forwarded_allow_ips": "",
            # Its warnings quote malformed requests.
            "loglevel": "error",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


def _without_request(record: logging.LogRecord) -> bool:
    """Gunicorn names the path of a request that fails, and a path is often the key to a seat."""
    if str(record.msg).startswith("Error handling request"):
        record.msg, record.args = "Error handling a request", ()
    return True
