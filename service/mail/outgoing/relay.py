"""Hands mail to the host's SMTP relay, over connections that are kept for the next one."""

import os
import smtplib
import socket
import ssl
import time
from base64 import b64encode
from collections import defaultdict, deque
from contextlib import suppress
from email.utils import parseaddr

import idna

from service.mail.oauth import access_token
from service.mail.outgoing.smtp_errors import (
    RelayDown,
    Step,
    TryLater,
    Undeliverable,
    error_for_reply,
    without_addresses,
)
from service.mail.server_url import LoginRefused, Schemes, ServerUrl, parse_server_url

RELAY_SCHEMES: Schemes = {
    "smtp": ("plain", 25),
    "smtp+starttls": ("starttls", 587),
    "smtps": ("tls", 465),
}
MAX_KEPT = 8
# Routers silently drop idle connections, and using a dropped one costs a whole timeout.
KEEP_SECONDS = 60
_CLOSING = 421
_GO_ON = 334
_BAD_LOGIN = (534, 535)


def parse_relay_url(url: str, oauth_command: str | None = None) -> ServerUrl:
    server = parse_server_url(url, RELAY_SCHEMES, oauth_command)
    if server.path:
        raise ValueError("A relay's URL ends with its host or port.")
    return server


class _RelayRefusesLogin(RelayDown, LoginRefused):
    pass


class _StaleConnection(Exception):
    """A kept connection failed before any of the message was sent."""


class Relay:
    """Each sending thread has a connection to itself, so none waits for another."""

    def __init__(
        self,
        url: str,
        *,
        helo: str,
        oauth_command: str | None = None,
        tls: ssl.SSLContext | None = None,
        timeout: float = 30,
    ) -> None:
        self._server = parse_relay_url(url, oauth_command)
        self._helo = helo if helo.isascii() else idna.encode(helo, uts46=True).decode()
        self._tls = tls
        self._timeout = timeout
        # Keyed by process id, so that a forked child never uses its parent's sockets. A deque
        # needs no lock, which a child could inherit in the locked state.
        self._kept: defaultdict[int, deque[tuple[smtplib.SMTP, float]]] = defaultdict(deque)

    def send(self, sender: str, recipient: str, message: bytes) -> None:
        """Returns once the relay has the mail, or raises TryLater, Undeliverable or RelayDown."""
        try:
            sender = _for_envelope(sender)
        except ValueError:
            raise RelayDown("The sender's address is malformed") from None
        try:
            recipient = _for_envelope(recipient)
        except ValueError:
            raise Undeliverable("The recipient's address is malformed", bad_address=True) from None
        message = b"\r\n".join([*message.splitlines(), b""])
        if smtp := self._take_kept():
            with suppress(_StaleConnection):
                return self._send_on(smtp, sender, recipient, message, kept=True)
        return self._send_on(self._connect(), sender, recipient, message, kept=False)

    def check(self) -> None:
        """Connects and logs in, or raises RelayDown."""
        _hang_up(self._connect())

    def close(self) -> None:
        while smtp := self._take_kept():
            _hang_up(smtp)

    def _send_on(
        self, smtp: smtplib.SMTP, sender: str, recipient: str, message: bytes, *, kept: bool
    ) -> None:
        step: Step = "MAIL"
        try:
            options = _mail_options(smtp, sender, recipient, message)
            _expect_ok(smtp.mail(sender, options))
            step = "RCPT"
            _expect_ok(smtp.rcpt(recipient))
            step = "DATA"
            _expect_ok(smtp.data(message))
        except smtplib.SMTPResponseException as reply:
            _hang_up(smtp)
            # Relays limit the mails per connection, and report that limit in many ways.
            if kept and (step == "MAIL" or (step == "RCPT" and reply.smtp_code == _CLOSING)):
                raise _StaleConnection from None
            text = without_addresses(self._server.quotable(reply.smtp_error), sender, recipient)
            smtputf8 = "SMTPUTF8" in options
            raise error_for_reply(step, reply.smtp_code, text, smtputf8=smtputf8) from None
        except OSError as error:
            smtp.close()
            if kept and step == "MAIL":
                raise _StaleConnection from None
            failure = RelayDown if step == "MAIL" else TryLater
            raise failure(f"The relay did not answer {step}: {self._cause(error)}") from None
        except BaseException:
            _hang_up(smtp)
            raise
        self._keep(smtp)

    def _take_kept(self) -> smtplib.SMTP | None:
        with suppress(IndexError):
            while True:
                smtp, since = self._kept[os.getpid()].pop()
                if time.monotonic() - since < KEEP_SECONDS:
                    return smtp
                _hang_up(smtp)
        return None

    def _keep(self, smtp: smtplib.SMTP) -> None:
        kept = self._kept[os.getpid()]
        if len(kept) < MAX_KEPT:
            kept.append((smtp, time.monotonic()))
        else:
            _hang_up(smtp)

    def _connect(self) -> smtplib.SMTP:
        smtp, doing = None, "connect to"
        try:
            smtp = self._dial()
            smtp.ehlo_or_helo_if_needed()
            if self._server.security == "starttls":
                doing = "start TLS with"
                smtp.starttls(context=self._tls_context())
                smtp.ehlo_or_helo_if_needed()
            if self._server.user:
                doing = "log in to"
                _log_in(smtp, self._server)
        except OSError as error:
            if smtp:
                smtp.close()
            cause = self._cause(error)
            is_refusal = getattr(error, "smtp_code", None) in _BAD_LOGIN
            failure = _RelayRefusesLogin if is_refusal else RelayDown
            raise failure(f"Cannot {doing} the relay {self._server}: {cause}") from None
        return smtp

    def _dial(self) -> smtplib.SMTP:
        host, port, timeout = self._server.host, self._server.port, self._timeout
        smtp = (
            smtplib.SMTP_SSL(host, port, self._helo, timeout=timeout, context=self._tls_context())
            if self._server.security == "tls"
            else smtplib.SMTP(host, port, self._helo, timeout=timeout)
        )
        # Otherwise the last TLS record of a long mail waits for a delayed ACK.
        assert smtp.sock
        smtp.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return smtp

    def _tls_context(self) -> ssl.SSLContext:
        # Left to itself, smtplib verifies no certificate.
        self._tls = self._tls or ssl.create_default_context()
        return self._tls

    def _cause(self, error: OSError) -> str:
        if isinstance(error, smtplib.SMTPResponseException):
            return f"{error.smtp_code} {self._server.quotable(error.smtp_error)}"
        return self._server.quotable(error)


def _for_envelope(address: str) -> str:
    if not address.isprintable() or parseaddr(address)[1] != address:
        raise ValueError("smtplib would send something other than this address")
    local, at, domain = address.rpartition("@")
    return address if domain.isascii() else local + at + idna.encode(domain, uts46=True).decode()


def _mail_options(smtp: smtplib.SMTP, sender: str, recipient: str, message: bytes) -> list[str]:
    options = ["BODY=8BITMIME"] if not message.isascii() and smtp.has_extn("8bitmime") else []
    headers = message.partition(b"\r\n\r\n")[0]
    if smtp.has_extn("smtputf8"):
        is_ascii = (sender + recipient).isascii() and headers.isascii()
        return options if is_ascii else [*options, "SMTPUTF8"]
    if not sender.isascii():
        raise RelayDown("The sender's address needs SMTPUTF8, which the relay lacks")
    if not recipient.isascii():
        raise Undeliverable("The recipient's address needs SMTPUTF8, which the relay lacks")
    return options


def _log_in(smtp: smtplib.SMTP, server: ServerUrl) -> None:
    user, password = server.user, server.password
    mechanisms = smtp.esmtp_features.get("auth", "").upper().split()
    if command := server.token_command(offers_xoauth2="XOAUTH2" in mechanisms):
        _log_in_with_token(smtp, user, access_token(command))
    # smtplib's own login takes only ASCII, and tries a wrong password once for each mechanism.
    elif "PLAIN" in mechanisms:
        _expect_ok(smtp.docmd("AUTH PLAIN", _base64(f"\0{user}\0{password}")))
    elif (user + password).isascii():
        smtp.login(user, password)
    else:
        raise smtplib.SMTPNotSupportedError("it takes only ASCII logins and passwords")


def _log_in_with_token(smtp: smtplib.SMTP, user: str, token: str) -> None:
    # A token can be longer than a command may be, so it waits to be asked for (RFC 4954).
    reply = smtp.docmd("AUTH XOAUTH2")
    if reply[0] == _GO_ON:
        reply = smtp.docmd(_base64(f"user={user}\1auth=Bearer {token}\1\1"))
    if reply[0] == _GO_ON:  # Gmail describes a failure, and waits for an empty line to refuse.
        reply = smtp.docmd("")
    _expect_ok(reply)


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()


def _expect_ok(reply: tuple[int, bytes]) -> None:
    if not 200 <= reply[0] <= 299:
        raise smtplib.SMTPResponseException(*reply)


def _hang_up(smtp: smtplib.SMTP) -> None:
    """Sends QUIT without waiting for an answer that may never come."""
    with suppress(OSError):
        smtp.putcmd("QUIT")
    smtp.close()
