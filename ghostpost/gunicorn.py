"""Gunicorn, which keeps several web processes running. It is set up from our settings."""

import os
from collections.abc import Callable

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.workers.base import Worker

from ghostpost.settings import Endpoint
from ghostpost.web_server import STOP_SECONDS, listening, make_room_for_pages, serving


class Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(
        self, app: Flask, endpoint: Endpoint, processes: int, in_each_process: Callable[[], None]
    ) -> None:
        # Gunicorn itself would try a taken port five times over, and say so in ten lines.
        with listening(endpoint):
            pass
        self._app, self.places = app, make_room_for_pages()
        self._options = {
            "bind": str(endpoint),
            "workers": processes,
            "worker_class": _Worker,
            "post_worker_init": lambda _: in_each_process(),
            "graceful_timeout": STOP_SECONDS + 1,
            "loglevel": "error",
            "control_socket_disable": True,
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


class _Worker(Worker):  # type: ignore[misc]
    """Runs the same server as `serve`. Uvicorn's own worker could not let waiting pages go."""

    def run(self) -> None:
        with serving(self.wsgi, [each.sock for each in self.sockets], self.app.places) as thread:
            while self.alive and thread.is_alive() and os.getppid() == self.ppid:
                self.notify()
                thread.join(0.25)
