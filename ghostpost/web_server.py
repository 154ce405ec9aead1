"""Uvicorn, the HTTP server of `serve` and of each `web` process: its port, files and thread."""

import asyncio
import logging
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import uvicorn
from flask import Flask
from uvicorn.protocols.http.h11_impl import H11Protocol

from ghostpost.settings import Endpoint
from ghostpost.wiring import binding
from service.web.server import AsgiApp
from service.web.waiting import WaitingRoom

log = logging.getLogger(__name__)

# Longer than a request waits for its ruling.
STOP_SECONDS = 7
# Longer than a proxy keeps an idle connection, or it could send a request down one that is closing.
_IDLE_SECONDS = 130
# Half of the open files go to waiting pages, and the rest to other visitors, the store and mail.
_WANTED_FILES = 20_000
_FEW_FILES = 4000


class _Connection(H11Protocol):
    """Uvicorn would wait for ever for a first request, or for the rest of any request's head.

    It has no setting for that, and does not document this class, so pyproject.toml caps it.
    """

    _timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer = self.loop.call_later(_IDLE_SECONDS, self._close_if_idle)

    def on_response_complete(self) -> None:
        self._timer.cancel()
        if not self.transport.is_closing():
            self._timer = self.loop.call_later(_IDLE_SECONDS, self._close_if_idle)
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def _close_if_idle(self) -> None:
        if not self.cycle or self.cycle.response_complete:
            self.transport.close()


@contextmanager
def listening(endpoint: Endpoint) -> Iterator[list[socket.socket]]:
    """A name such as `localhost` may stand for several addresses."""
    with ExitStack() as opened:
        with binding("HTTP", endpoint):
            found = socket.getaddrinfo(*endpoint, type=socket.SOCK_STREAM)
            sockets = [
                opened.enter_context(socket.create_server(address, family=family))
                for family, address in {(family, address) for family, *_, address in found}
            ]
        yield sockets


def make_room_for_pages() -> int:
    """Raise the limit on open files, and return how many pages may wait for news."""
    if sys.platform == "win32":
        return _WANTED_FILES // 2
    import resource

    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if files == resource.RLIM_INFINITY or files >= _WANTED_FILES:
        return _WANTED_FILES // 2
    wanted = _WANTED_FILES if most == resource.RLIM_INFINITY else min(_WANTED_FILES, most)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
        files = wanted
    if files < _FEW_FILES:
        log.warning(
            f"This process may open only {files} files, which is enough for {files // 2} open "
            f"pages. Raise the limit to {_WANTED_FILES}: ulimit -n, or LimitNOFILE under systemd."
        )
    return files // 2


@contextmanager
def serving(app: Flask, sockets: list[socket.socket], places: int) -> Iterator[threading.Thread]:
    """At the end, waiting pages are let go and other requests are finished."""
    for each in sockets:
        # Connections inherit these: no pause between head and body, and an end to vanished peers.
        each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        each.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    room = WaitingRoom(app.extensions["site"].store, places)
    config = uvicorn.Config(
        AsgiApp(app, room),
        http=_Connection,
        ws="none",
        lifespan="off",
        # The app decides what to make of a proxy's headers, and the mailroom must see them.
        proxy_headers=False,
        server_header=False,
        # A path is often the key to a seat, and a malformed request is nothing to warn of.
        access_log=False,
        log_config=None,
        log_level="error",
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=STOP_SECONDS,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[sockets], name="http", daemon=True)
    thread.start()
    try:
        yield thread
    finally:
        room.close()
        server.should_exit = True
        thread.join()
