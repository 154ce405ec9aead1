"""One logged-in connection to one IMAP folder, and the few things we ask of it."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from imapclient import DELETED, SEEN
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from service.mail.envelope import MAX_MESSAGE_BYTES
from service.mail.incoming.imap_idle import Idle
from service.mail.incoming.imap_login import MailboxDown, connect, hang_up
from service.mail.server_url import ServerUrl

_BATCH = 200
# For servers that mark no folder as junk. WEB.DE files unknown senders under "Unbekannt".
_JUNK_NAMES = {
    "junk",
    "junk email",
    "junk e-mail",
    "spam",
    "bulk",
    "bulk mail",
    "spamverdacht",
    "unbekannt",
    "迷惑メール",
}
# Each costs a connection, and providers allow only a few.
_MOST_JUNK_FOLDERS = 2


class Declined(Exception):
    """The server has said no to one command. The connection is still good."""


@dataclass(frozen=True)
class MailInfo:
    uid: int
    size: int
    arrived: float


class Folder:
    def __init__(
        self, server: ServerUrl, tls: ssl.SSLContext | None = None, name: str = ""
    ) -> None:
        """With no name, the folder that the URL names, or else the inbox."""
        self.name = name = name or server.path or "INBOX"
        self.identity = f"{server.user}@{server.host}/{name}"
        self._server = server
        self._client = connect(server, tls)
        try:
            status = self._client.select_folder(name)
            self.validity: int = status[b"UIDVALIDITY"]
            self.next_uid: int = status.get(b"UIDNEXT") or max(self._search("ALL"), default=0) + 1
            self.can_idle: bool = self._client.has_capability("IDLE")
        except (OSError, IMAPClientError, UnicodeError) as error:
            self.close()
            where = f'the folder "{name}" of the mailbox at {server}'
            raise MailboxDown(f"Cannot open {where}: {server.quotable(error)}") from None

    def junk_folders(self) -> list[str]:
        """The names of the other folders in which the provider may have put a reply."""
        marked, named = [], []
        with suppress(Declined), self._asking():
            for flags, separator, name in self._client.list_folders():
                if rb"\Junk" in flags:
                    marked.append(name)
                elif _without_inbox(name, separator).lower() in _JUNK_NAMES:
                    named.append(name)
        return [name for name in marked + named if name != self.name][:_MOST_JUNK_FOLDERS]

    def uids_after(self, uid: int) -> list[int]:
        # imaplib keeps the server's unsolicited responses for ever. IMAPClient has no public way
        # to read or clear them, so pyproject.toml caps its version.
        unsolicited = self._client._imap.untagged_responses
        unsolicited.clear()
        found = self._search("UID", f"{uid + 1}:*")
        # A mail came too late for this search, and IDLE will not repeat the news.
        if "EXISTS" in unsolicited:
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

    def mark_seen(self, uids: list[int]) -> None:
        # The flag is only for the mailbox's owner. The bookmark says what has been read.
        with suppress(Declined), self._asking():
            self._client.add_flags(uids, [SEEN], silent=True)

    def make_done_folder(self, name: str) -> str:
        """Makes it if it is missing. Returns its full name, which may begin with `INBOX.`."""
        client, prefix = self._client, ""
        with self._asking():
            if client.has_capability("NAMESPACE") and (own := client.namespace().personal):
                prefix = own[0][0]
            name = prefix + (bare := name.removeprefix(prefix))
            found = client.list_folders("", name)
            # A reply moved there would be collected and moved again, for ever.
            if bare.lower() in _JUNK_NAMES or any(rb"\Junk" in flags for flags, *_ in found):
                raise Declined("It is a junk folder")
            if not found:
                client.create_folder(name)
                client.subscribe_folder(name)
        return name

    def next_uid_of(self, name: str) -> int:
        with self._asking():
            return int(self._client.folder_status(name, ["UIDNEXT"])[b"UIDNEXT"])

    def move(self, uids: list[int], to: str) -> None:
        client = self._client
        with self._asking():
            if client.has_capability("MOVE"):
                client.move(uids, to)
                return
            client.copy(uids, to)
            client.add_flags(uids, [DELETED], silent=True)
            # A plain EXPUNGE would also take what the owner has marked as deleted.
            if client.has_capability("UIDPLUS"):
                client.uid_expunge(uids)

    def idle(self) -> Idle:
        return Idle(self._client.socket())

    def poll(self) -> None:
        """Some servers show new mail to a search only after this."""
        self._client.noop()

    def interrupt(self) -> None:
        """From another thread: makes whatever this connection is waiting for fail at once."""
        with suppress(OSError):
            # Not the TLS socket's own method, which would drop its state under the reader.
            socket.socket.shutdown(self._client.socket(), socket.SHUT_RDWR)

    def close(self) -> None:
        hang_up(self._client)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        try:
            yield
        except IMAPClientAbortError:
            raise
        except IMAPClientError as error:
            raise Declined(self._server.quotable(error)) from None

    def _search(self, *criteria: object) -> list[int]:
        return list(self._client.search(list(criteria)))


def _without_inbox(name: str, separator: bytes | None) -> str:
    return name.removeprefix(f"INBOX{(separator or b'').decode()}")
