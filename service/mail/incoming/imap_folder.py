"""One logged-in connection to one IMAP folder, and the few things we ask of it."""

import logging
import selectors
import socket
import ssl
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from service.mail.envelope import MAX_MESSAGE_BYTES
from service.mail.server_url import ServerUrl

# At debug level IMAPClient logs the whole conversation, mail and login included.
logging.getLogger("imapclient.imaplib").addFilter(lambda record: False)

TIMEOUT = 30
_BATCH = 200


class MailboxDown(Exception):
    """The mailbox cannot be opened. The message says why, in one line without the password."""


@dataclass(frozen=True)
class MailInfo:
    uid: int
    size: int
    arrived: float


class Folder:
    def __init__(self, server: ServerUrl, tls: ssl.SSLContext | None) -> None:
        name = server.path or "INBOX"
        self.identity = f"{server.user}@{server.host}/{name}"
        tls = tls or ssl.create_default_context()
        client, doing = None, "connect to"
        try:
            self._client = client = IMAPClient(
                server.host,
                server.port,
                ssl=server.security == "tls",
                ssl_context=tls,
                timeout=TIMEOUT,
            )
            client.normalise_times = False
            client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if server.security == "starttls":
                doing = "start TLS with"
                client.starttls(tls)
            doing = "log in to"
            # LOGIN carries only ASCII.
            log_in = client.plain_login if client.has_capability("AUTH=PLAIN") else client.login
            log_in(server.user, server.password)
            doing = f'open the folder "{name}" of'
            status = client.select_folder(name)
            self.validity: int = status[b"UIDVALIDITY"]
            self.next_uid: int = status.get(b"UIDNEXT") or max(self._search("ALL"), default=0) + 1
            self.can_idle: bool = client.has_capability("IDLE")
        except (OSError, IMAPClientError, UnicodeError) as error:
            if client:
                self.close()
            cause = server.quotable(error)
            raise MailboxDown(f"Cannot {doing} the mailbox at {server}: {cause}") from None

    def uids_after(self, uid: int) -> list[int]:
        # imaplib keeps the server's unsolicited responses for ever. IMAPClient has no public way
        # to read or clear them, so pyproject.toml caps its version.
        unsolicited = self._client._imap.untagged_responses
        unsolicited.clear()
        found = self._search("UID", f"{uid + 1}:*")
        if (
            "EXISTS" in unsolicited
        ):  # A mail came too late for this search, and IDLE will not repeat it.
            found = self._search("UID", f"{uid + 1}:*")
        # "n:*" always includes the last mail, even one below n.
        return sorted(each for each in found if each > uid)

    def first_uid_near(self, moment: float) -> int:
        """No mail below this UID arrived after `moment`."""
        # SINCE takes a day, in a time zone of the server's choosing.
        day = datetime.fromtimestamp(moment, UTC).date() - timedelta(days=1)
        return min([*self._search("SINCE", day), self.next_uid])

    def mail_infos(self, uids: list[int]) -> Iterator[MailInfo]:
        """A mail that has been deleted meanwhile is left out."""
        for start in range(0, len(uids), _BATCH):
            found = self._client.fetch(
                uids[start : start + _BATCH], ["RFC822.SIZE", "INTERNALDATE"]
            )
            for uid, facts in sorted(found.items()):
                arrived = facts.get(b"INTERNALDATE") or datetime.now(UTC)
                yield MailInfo(uid, facts.get(b"RFC822.SIZE", 0), arrived.timestamp())

    def peek(self, uid: int) -> bytes:
        """At most one byte past the limit, since some servers only estimate a mail's size."""
        found = self._client.fetch([uid], [f"BODY.PEEK[]<0.{MAX_MESSAGE_BYTES + 1}>"]).get(uid, {})
        raw: bytes | None = found.get(b"BODY[]<0>", found.get(b"BODY[]"))
        if raw is None:
            raise LookupError("The server listed a mail, and then withheld it")
        return raw

    def mark_seen(self, uid: int) -> None:
        try:
            self._client.add_flags([uid], [SEEN], silent=True)
        except IMAPClientAbortError:
            raise
        except IMAPClientError:
            pass  # The flag is only for the mailbox's owner. The bookmark says what has been read.

    def idle(self, seconds: float) -> None:
        """Waits for news or the timeout. Ending IDLE then shows that the connection is alive."""
        self._client.idle()
        # `idle_check` reads without blocking, and so loses a line that arrives in two pieces.
        with selectors.DefaultSelector() as selector:
            selector.register(self._client.socket(), selectors.EVENT_READ)
            selector.select(seconds)
        self._client.idle_done()

    def poll(self) -> None:
        self._client.noop()

    def interrupt(self) -> None:
        """From another thread: makes whatever this connection is waiting for fail at once."""
        with suppress(OSError):
            # Not the TLS socket's own method, which would drop its state under the reader.
            socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)

    def close(self) -> None:
        """Never sends CLOSE, which would expunge mail that the owner has marked as deleted."""
        with suppress(OSError):
            self._client.shutdown()

    def _search(self, *criteria: object) -> list[int]:
        return list(self._client.search(list(criteria)))
