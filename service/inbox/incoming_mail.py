"""A mail that came in, as the ruling sees it."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from service.commands import read_command

_TOKEN_IN_SUBJECT = re.compile(r"\[\w+\]$")


@dataclass(frozen=True)
class IncomingMail:
    """An inbound mail, with all that is MIME left behind."""

    sender: str | None
    sender_name: str
    # Whoever else is in To and Cc, as name and address.
    copied: tuple[tuple[str, str], ...]
    subject: str
    message_id: str | None
    date: datetime | None
    language: str | None
    robot: bool
    # The newly written lines of the plain part, then those of the HTML part.
    parts: Callable[[], Iterable[Sequence[str]]]
    # For a hard bounce: the nonces of our mails that it names, and the addresses that failed.
    bounced_nonces: tuple[str, ...] = ()
    bounced_addresses: tuple[str, ...] = ()

    @property
    def unsubscribes(self) -> bool:
        """A mail program's unsubscribe button may fill in nothing but the address and subject."""
        command = read_command(_TOKEN_IN_SUBJECT.sub("", self.subject), None)
        return command is not None and command.verb == "stop"
