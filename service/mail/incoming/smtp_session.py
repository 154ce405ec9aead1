"""One SMTP or LMTP connection.

aiosmtpd speaks the protocol, but DATA is read here. Its own reader refuses long lines, spends some
sixty bytes on each short one, and gives an LMTP client one reply where it needs one for each
recipient. Reading DATA needs aiosmtpd's private `_reader`, so pyproject.toml caps its version.
"""

import asyncio
import logging
import math
import socket
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from tempfile import SpooledTemporaryFile
from typing import IO, AnyStr

from aiosmtpd import lmtp, smtp

from service.mail.envelope import (
    MAX_MESSAGE_BYTES,
    NOT_STORED,
    TOO_LARGE,
    Envelope,
    Receive,
    Rejected,
    error_name,
)

log = logging.getLogger(__name__)
# aiosmtpd logs commands and message lines, and reply addresses hold tokens.
logging.getLogger("mail.log").addFilter(lambda record: False)

MAX_CONNECTIONS = 200
MAX_RECIPIENTS = 100
# A mail larger than this waits on disk, and only a few such are taken at a time.
SMALL_MAIL_BYTES = 128 * 1024
MAX_LARGE_MAILS = 16
COMMAND_SECONDS = 120
DATA_SECONDS = 600

_END_OF_DATA = b"\r\n.\r\n"
_SEND_DATA = "354 End data with <CR><LF>.<CR><LF>"
_TIMED_OUT = "421 4.4.2 Timed out"
_TRY_LATER = f"451 4.3.0 {NOT_STORED}"


@dataclass
class ListenerState:
    """What the sessions of one listener share. Only the event loop's thread changes it."""

    accepts: Callable[[str], bool]
    receive: Receive
    executor: Executor
    sessions: set["SmtpSession"] = field(default_factory=set)
    with_large_mail: set["SmtpSession"] = field(default_factory=set)
    storing: set["SmtpSession"] = field(default_factory=set)
    closing: bool = False


class _Handler:
    def __init__(self, accepts: Callable[[str], bool]) -> None:
        self._accepts = accepts

    async def handle_MAIL(  # noqa: N802
        self, _: smtp.SMTP, __: smtp.Session, envelope: smtp.Envelope, address: str, ___: list[str]
    ) -> str:
        if not address.isprintable():
            return "553 5.1.7 The sender's address is malformed"
        envelope.mail_from = address
        return "250 2.1.0 OK"

    async def handle_RCPT(  # noqa: N802
        self, _: smtp.SMTP, __: smtp.Session, envelope: smtp.Envelope, address: str, ___: list[str]
    ) -> str:
        if not (address.isprintable() and self._accepts(address)):
            return "550 5.1.1 No such address here, and mail is not relayed"
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return f"452 4.5.3 A message may have {MAX_RECIPIENTS} recipients at most"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_exception(self, error: Exception) -> str:
        log.error("An SMTP command failed with %s", error_name(error))
        return _TRY_LATER


class SmtpSession(smtp.SMTP):
    def __init__(self, shared: ListenerState) -> None:
        super().__init__(
            _Handler(shared.accepts),
            data_size_limit=MAX_MESSAGE_BYTES,
            enable_SMTPUTF8=True,
            hostname=socket.gethostname(),  # The default asks DNS, for every connection.
            ident="Ghostpost",
            timeout=math.inf,  # Its own timeout sends no reply, and cannot be lengthened for DATA.
            loop=asyncio.get_running_loop(),
        )
        self._shared = shared
        self._timeout = self.loop.call_later(COMMAND_SECONDS, self.hang_up, _TIMED_OUT)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        transport.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        super().connection_made(transport)
        self._shared.sessions.add(self)
        if len(self._shared.sessions) > MAX_CONNECTIONS:
            self.hang_up("421 4.3.2 Too many connections; try again later")

    def connection_lost(self, error: Exception | None) -> None:
        self._timeout.cancel()
        self._shared.sessions.discard(self)
        super().connection_lost(error)

    def hang_up(self, reply: str) -> None:
        if isinstance(self.transport, asyncio.Transport) and not self.transport.is_closing():
            self.transport.write(f"{reply}\r\n".encode())
            self.transport.abort()  # `close` would wait for a client that has stopped reading.

    async def push(self, status: AnyStr) -> None:
        """Each reply restarts the wait for the client."""
        self._timeout.cancel()
        seconds = DATA_SECONDS if status == _SEND_DATA else COMMAND_SECONDS
        self._timeout = self.loop.call_later(seconds, self.hang_up, _TIMED_OUT)
        await super().push(status)

    @smtp.syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:  # noqa: N802
        assert self.envelope
        if arg or not self.envelope.rcpt_tos:
            await super().smtp_DATA(arg)  # aiosmtpd sends the error reply.
            return
        sender = "" if self.envelope.mail_from == "<>" else self.envelope.mail_from
        envelope = Envelope(sender, tuple(self.envelope.rcpt_tos))
        await self.push(_SEND_DATA)
        try:
            with SpooledTemporaryFile(SMALL_MAIL_BYTES) as spool:
                reply = await self._read_into(spool) or await self._store(spool, envelope)
        except OSError as error:
            log.error("A mail could not be spooled: %s", error)
            reply = _TRY_LATER
        finally:
            self._shared.with_large_mail.discard(self)
            self._shared.storing.discard(self)
        self.envelope = smtp.Envelope()
        await self.push("\r\n".join([reply] * self._reply_count(envelope)))

    def _reply_count(self, envelope: Envelope) -> int:
        return 1

    async def _read_into(self, spool: IO[bytes]) -> str | None:
        """Reads to the end of the message whatever happens, and returns a refusal if one is due."""
        size, refusal = 0, None
        async for chunk in self._chunks():
            size += len(chunk)
            if size > MAX_MESSAGE_BYTES:
                refusal = f"552 5.3.4 {TOO_LARGE}"
            refusal = refusal or self._spool(chunk, spool, size)
        return refusal

    def _spool(self, chunk: bytes, spool: IO[bytes], size: int) -> str | None:
        large = self._shared.with_large_mail
        if size > SMALL_MAIL_BYTES and self not in large:
            if len(large) >= MAX_LARGE_MAILS:
                return "452 4.3.1 Too many large messages at once; try again later"
            large.add(self)
        try:
            spool.write(chunk)
        except OSError as error:
            log.error("A mail could not be spooled: %s", error)
            return _TRY_LATER
        return None

    async def _chunks(self) -> AsyncIterator[bytes]:
        # The line break after DATA counts, or the dot of an empty message would be missed.
        window, start = b"\r\n", 2
        while (end := window.find(_END_OF_DATA)) < 0:
            searched = max(len(window) - len(_END_OF_DATA), 0)
            yield window[start:searched]
            # Empties the reader, so that the commands after the mail can be put back in order.
            arrived = await self._reader.read(MAX_MESSAGE_BYTES)
            if not arrived:
                raise asyncio.CancelledError
            window, start = window[searched:] + arrived, max(start - searched, 0)
        self._reader.feed_data(window[end + len(_END_OF_DATA) :])
        yield window[start : end + 2]

    async def _store(self, spool: IO[bytes], envelope: Envelope) -> str:
        def store() -> None:
            spool.seek(0)
            raw = spool.read().replace(b"\r\n.", b"\r\n").removeprefix(b".")
            self._shared.receive(raw, envelope)

        if self._shared.closing:
            return _TRY_LATER
        self._shared.storing.add(self)
        try:
            await self.loop.run_in_executor(self._shared.executor, store)
        except Rejected as rejection:
            return f"550 5.6.0 {rejection.reason}"
        except Exception as error:
            log.error("A mail was deferred: storing it failed with %s", error_name(error))
            return _TRY_LATER
        return "250 2.0.0 Stored"


class LmtpSession(SmtpSession, lmtp.LMTP):
    def _reply_count(self, envelope: Envelope) -> int:
        return len(envelope.recipients)
