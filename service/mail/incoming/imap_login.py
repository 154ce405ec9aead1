"""Connects to an IMAP server and logs in."""

import logging
import re
import socket
import ssl
from contextlib import suppress

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from service.mail.oauth import access_token
from service.mail.server_url import LoginRefused, Schemes, ServerUrl, parse_server_url

# At debug level IMAPClient logs the whole conversation, mail and login included.
logging.getLogger("imapclient.imaplib").addFilter(lambda record: False)

MAILBOX_SCHEMES: Schemes = {
    "imaps": ("tls", 993),
    "imap+starttls": ("starttls", 143),
    "imap": ("plain", 143),
}
TIMEOUT = 30

# imaplib sends a login's name without quotation marks.
_ATOM = re.compile(r'[^\s(){%*"\\]+')
# imaplib words a refused LOGIN as Python prints bytes.
_AS_BYTES = re.compile(r"""^b(['"])(.*)\1$""")
# RFC 5530's codes for a refusal that is no fault of the login.
_BUSY = re.compile(r"\[(UNAVAILABLE|INUSE|LIMIT|SERVERBUG)\]|too many", re.IGNORECASE)


class MailboxDown(Exception):
    """The mailbox cannot be opened. The message says why, in one line without the password."""


class _MailboxRefusesLogin(MailboxDown, LoginRefused):
    pass


def parse_mailbox_url(url: str, oauth_command: str | None = None) -> ServerUrl:
    server = parse_server_url(url, MAILBOX_SCHEMES, oauth_command)
    if not server.user:
        raise ValueError("A mailbox's URL needs a login, as in imaps://user:password@host.")
    return server


def connect(server: ServerUrl, tls: ssl.SSLContext | None) -> IMAPClient:
    tls = tls or ssl.create_default_context()
    client, doing = None, "connect to"
    try:
        client = IMAPClient(
            server.host, server.port, ssl=server.security == "tls", ssl_context=tls, timeout=TIMEOUT
        )
        client.normalise_times = False
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if server.security == "starttls":
            doing = "start TLS with"
            client.starttls(tls)
        doing = "log in to"
        _log_in(client, server)
    except (OSError, IMAPClientError, UnicodeError) as error:
        if client:
            hang_up(client)
        failure = _MailboxRefusesLogin if _is_refusal(error) else MailboxDown
        cause = server.quotable(_AS_BYTES.sub(r"\2", str(error)))
        raise failure(f"Cannot {doing} the mailbox at {server}: {cause}") from None
    return client


def hang_up(client: IMAPClient) -> None:
    """Never sends CLOSE, which would expunge mail that the owner has marked as deleted."""
    with suppress(OSError):
        client.shutdown()


def _log_in(client: IMAPClient, server: ServerUrl) -> None:
    user, password = server.user, server.password
    fits_login = (user + password).isascii() and _ATOM.fullmatch(user)
    if command := server.token_command(offers_xoauth2=client.has_capability("AUTH=XOAUTH2")):
        client.oauth2_login(user, access_token(command))
    # LOGIN comes first, because iCloud offers PLAIN and then refuses it.
    elif fits_login and not client.has_capability("LOGINDISABLED"):
        client.login(user, password)
    else:
        client.plain_login(user, password)


def _is_refusal(error: Exception) -> bool:
    """IMAPClient reports a connection that breaks during the login as a LoginError too."""
    is_broken = isinstance(error.__context__, IMAPClientAbortError)
    return isinstance(error, LoginError) and not is_broken and not _BUSY.search(str(error))
