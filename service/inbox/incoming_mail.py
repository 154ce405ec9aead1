"""A mail that came in, as plain values. `service.mail.parse` reads it from MIME."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from service.commands import read_command

_TOKEN_IN_SUBJECT = re.compile(r"\[\w+\]$")


class NamedAddress(NamedTuple):
    name: str
    """Empty if none was given."""
    address: str


@dataclass(frozen=True)
class IncomingMail:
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
    robot: bool
    parts: Callable[[], Iterable[Sequence[str]]] = field(compare=False)
    """The newly written lines of the plain part, then those of the HTML part."""
    # For a hard bounce: the nonces of our mails that it names, and the addresses that failed.
    bounced_nonces: tuple[str, ...] = ()
    bounced_addresses: tuple[str, ...] = ()

    @property
    def unsubscribes(self) -> bool:
        """A mail program's unsubscribe button may fill in nothing but the address and subject."""
        command = read_command(_TOKEN_IN_SUBJECT.sub("", self.subject), None)
        return command is not None and command.verb == "stop"
