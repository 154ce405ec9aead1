"""Gunicorn, set up from our settings and not from a command line of its own."""

import socket
from collections.abc import Callable

from gunicorn.app.base import BaseApplication

from ghostpost.settings import Endpoint
from ghostpost.wiring import WEB_THREADS, binding


class Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, endpoint: Endpoint, processes: int, load: Callable[[], object]) -> None:
        # Gunicorn itself would try a taken port five times over, and say so in ten lines.
        with binding("HTTP", endpoint):
            family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
            socket.create_server(endpoint, family=family).close()
        self.load = load
        self._options = {
            "bind": str(endpoint),
            "workers": processes,
            "worker_class": "gthread",
            "threads": WEB_THREADS,
            "graceful_timeout": 8,
            "loglevel": "error",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)
