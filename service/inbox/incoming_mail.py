"""A mail that came in, as plain values. `service.mail.parse` reads it from MIME."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Literal, NamedTuple

from service.commands import read_command

_TOKEN_IN_SUBJECT = re.compile(r"\[\w+\]$")

Unreadable = Literal["winmail", "smime", "encrypted"]
"""A form of mail that is not opened: `winmail.dat`, opaque S/MIME signing, or any encryption."""


class BounceCause(Enum):
    """What a final failure to deliver is blamed on."""

    ADDRESS = auto()
    """The address or its domain does not exist, or is closed."""
    LIMIT = auto()
    """Our own provider says that we have sent as much as it allows."""
    OTHER = auto()
    """Our server, the network, the content, a full mailbox, or nothing that we can tell."""


class NamedAddress(NamedTuple):
    name: str
    """Empty if none was given."""
    address: str


@dataclass(frozen=True)
class MailHeaders:
    """Addresses are in lower case, and ids have no angle brackets."""

    sender: str | None
    """`None` if From names nobody, or several people."""
    sender_name: str
    copied: tuple[NamedAddress, ...]
    """The other people in To and Cc."""
    recipients: tuple[str, ...]
    """Every address that the mail may have reached us by, the most trustworthy first."""
    subject: str
    message_id: str | None
    in_reply_to: tuple[str, ...]
    date: datetime | None
    language: str | None
    """The first language tag that the sender's client names, such as `ja-JP`."""
    utc_offset: timedelta | None = field(default=None, kw_only=True)
    """That of the Date header. `None` if it names no zone, or `-0000`."""


@dataclass(frozen=True)
class IncomingMail(MailHeaders):
    robot: bool
    parts: Callable[[], Iterable[Sequence[str]]] = field(compare=False)
    """The newly written lines of the plain part, then those of the HTML part."""
    doubtful: Callable[[], Sequence[str]] = field(default=tuple, compare=False)
    """Lines left out of `parts` that may yet be the sender's. Ask about them, and never obey them.

    They may as well be our own words. One empty line stands between lines that were apart.
    """
    unreadable: Callable[[], Unreadable | None] = field(default=lambda: None, compare=False)
    """The form in which the text is locked away, if it is."""
    bounce_cause: BounceCause | None = None
    """Set only for a final failure to deliver."""
    bounce_reason: str = ""
    """The far server's words, as one short line."""
    # For a bounce: the nonces of our mails that it names, and the addresses that failed.
    bounced_nonces: tuple[str, ...] = ()
    bounced_addresses: tuple[str, ...] = ()

    @property
    def unsubscribes(self) -> bool:
        """A mail program's unsubscribe button may fill in nothing but the address and subject."""
        command = read_command(_TOKEN_IN_SUBJECT.sub("", self.subject), None)
        return command is not None and command.verb == "stop"
