"""Takes mail in over SMTP or LMTP, and says 250 only once it is stored."""

import asyncio
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal

from service.mail.envelope import Receive
from service.mail.incoming.smtp_session import (
    MAX_CONNECTIONS,
    ListenerState,
    LmtpSession,
    SmtpSession,
)

# Only a mail that is being stored is whole in memory, so this number also limits the memory.
STORING_THREADS = 4
FINISH_SECONDS = 30


class SmtpListener:
    """`accepts` runs on the event loop and must not block. `receive` runs on other threads."""

    def __init__(
        self,
        host: str,
        port: int,
        *,
        protocol: Literal["smtp", "lmtp"],
        accepts: Callable[[str], bool],
        receive: Receive,
    ) -> None:
        self.host = host
        self.port = port
        self._session = {"smtp": SmtpSession, "lmtp": LmtpSession}[protocol]
        self._accepts = accepts
        self._receive = receive
        self._running: tuple[threading.Thread, Future[None]] | None = None

    def start(self) -> None:
        """Raises OSError if the port is taken. Port 0 picks a free one, to be read from `port`."""
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        bound = socket.create_server((self.host, self.port), family=family)
        self.port = bound.getsockname()[1]
        stop: Future[None] = Future()
        thread = threading.Thread(
            target=asyncio.run, args=[self._serve(bound, stop)], name="listener", daemon=True
        )
        thread.start()
        self._running = thread, stop

    def stop(self) -> None:
        """Mail that is being stored gets its answer. Other clients are told to come back."""
        if self._running:
            (thread, stop), self._running = self._running, None
            stop.set_result(None)
            thread.join(FINISH_SECONDS)

    async def _serve(self, bound: socket.socket, stop: Future[None]) -> None:
        with ThreadPoolExecutor(STORING_THREADS, thread_name_prefix="listener") as executor:
            shared = ListenerState(self._accepts, self._receive, executor)
            server = await asyncio.get_running_loop().create_server(
                lambda: self._session(shared), sock=bound, backlog=MAX_CONNECTIONS
            )
            await asyncio.wrap_future(stop)
            server.close()
            shared.closing = True
            while True:
                await asyncio.sleep(0.01)  # Also lets a connection just accepted get its session.
                if not shared.sessions:
                    break
                for session in shared.sessions - shared.storing:
                    session.hang_up("421 4.3.2 Shutting down; try again later")
