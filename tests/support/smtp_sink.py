"""A relay that keeps what it is given, and misbehaves on request."""

import asyncio
import email
import email.policy
import socket
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from aiosmtpd.smtp import SMTP, AuthResult

from tests.support.certificates import Certificates
from tests.support.needs import eventually

_HANG = object()


@dataclass
class SunkMail:
    sender: str
    recipients: tuple[str, ...]
    options: tuple[str, ...]
    raw: bytes
    arrived: float  # by time.monotonic()

    @cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)


class SmtpSink:
    """Use it in a `with`. `stop`, `start` and `restart` keep the port and the mails.

    `security` is "plain", "starttls" or "tls", and a client trusts the sink through `tls`.
    `login` is a user and a password. `on_mail` is called on the sink's thread, before the 250.
    """

    def __init__(self, *, security="plain", login=None, on_mail=None, smtputf8=True):
        self.mails = []
        self.connections = 0
        self.hanging = 0
        self.port = 0
        self.on_mail = on_mail
        self.certificates = None if security == "plain" else Certificates()
        self.tls = self.certificates and self.certificates.client_context()
        self._security = security
        self._login = login
        self._smtputf8 = smtputf8
        self._faults = {}
        self._running = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def url(self):
        scheme = {"plain": "smtp", "starttls": "smtp+starttls", "tls": "smtps"}[self._security]
        login = ":".join(quote(part, safe="") for part in self._login) + "@" if self._login else ""
        return f"{scheme}://{login}127.0.0.1:{self.port}"

    def mails_to(self, recipient):
        return [mail for mail in self.mails if recipient in mail.recipients]

    def wait_for(self, count, recipient=None):
        """The mails so far, as soon as there are `count` of them."""

        def mails():
            return self.mails_to(recipient) if recipient else list(self.mails)

        eventually(lambda: len(mails()) >= count, f"{count} mails to {recipient or 'anyone'}")
        return mails()

    def refuse(self, reply="451 4.3.0 Not now", *, recipient=None, at="RCPT"):
        """Answer MAIL, RCPT or DATA with `reply`, for one recipient or for all, until `behave`."""
        self._faults[at, recipient] = reply

    def hang(self, *, recipient=None, at="RCPT"):
        self._faults[at, recipient] = _HANG

    def behave(self):
        self._faults.clear()

    def start(self):
        if self._running:
            return
        bound = socket.create_server(("127.0.0.1", self.port))
        bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
        self.port = bound.getsockname()[1]
        stop = Future()
        thread = threading.Thread(target=asyncio.run, args=[self._serve(bound, stop)], daemon=True)
        thread.start()
        self._running = thread, stop

    def stop(self):
        if self._running:
            (thread, stop), self._running = self._running, None
            stop.set_result(None)
            thread.join()

    def restart(self):
        self.stop()
        self.start()

    async def _serve(self, bound, stop):
        loop, sessions = asyncio.get_running_loop(), []
        context = self.certificates and self.certificates.server_context()

        def session():
            self.connections += 1
            sessions[:] = [each for each in sessions if each.transport or not each.session]
            sessions.append(
                SMTP(
                    self,
                    hostname="sink.localhost",
                    enable_SMTPUTF8=self._smtputf8,
                    tls_context=context if self._security == "starttls" else None,
                    authenticator=self._authenticate,
                    auth_require_tls=self._security == "starttls",
                    loop=loop,
                )
            )
            return sessions[-1]

        server = await loop.create_server(
            session, sock=bound, ssl=context if self._security == "tls" else None
        )
        await asyncio.wrap_future(stop)
        server.close()
        await asyncio.sleep(0.005)
        for each in sessions:
            if each.transport:
                each.transport.abort()
        await asyncio.sleep(0.005)

    def _authenticate(self, server, session, envelope, mechanism, given):
        login = given.login.decode(), given.password.decode()
        return AuthResult(success=login == self._login, handled=False)

    async def _fault(self, step, recipients):
        def current():
            return next(
                filter(None, (self._faults.get((step, to)) for to in (*recipients, None))), None
            )

        if current() is _HANG:
            self.hanging += 1
            try:
                while current() is _HANG:
                    await asyncio.sleep(0.02)
            finally:
                self.hanging -= 1
        return current()

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        if self._login and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if fault := await self._fault("MAIL", []):
            return fault
        envelope.mail_from, envelope.mail_options = address, options
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if fault := await self._fault("RCPT", [address]):
            return fault
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if fault := await self._fault("DATA", envelope.rcpt_tos):
            return fault
        mail = SunkMail(
            sender="" if envelope.mail_from == "<>" else envelope.mail_from,
            recipients=tuple(envelope.rcpt_tos),
            options=tuple(envelope.mail_options),
            raw=envelope.content,
            arrived=time.monotonic(),
        )
        self.mails.append(mail)
        if self.on_mail:
            self.on_mail(mail)
        return "250 OK"
