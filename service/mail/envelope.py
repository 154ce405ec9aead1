"""What every way in hands over, and the two ways in which it can be turned down."""

from collections.abc import Callable
from dataclasses import dataclass

MAX_MESSAGE_BYTES = 25 * 1024 * 1024


@dataclass(frozen=True)
class Envelope:
    """`sender` is empty for the null sender of a bounce, and `None` where the way in hides it."""

    sender: str | None = None
    recipients: tuple[str, ...] = ()


class Rejected(Exception):
    """This mail will never be taken. The message says why, in one line of ASCII."""


Receive = Callable[[bytes, Envelope], None]
"""Returns once the mail is stored for good. Any error but `Rejected` means "try again later"."""
