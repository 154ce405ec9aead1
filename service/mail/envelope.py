"""What SMTP, IMAP, the pipe and the hooks share: the envelope, and how a mail is refused."""

from collections.abc import Callable
from dataclasses import dataclass

MAX_MESSAGE_BYTES = 25 * 1024 * 1024
TOO_LARGE = f"The message is larger than the limit of {MAX_MESSAGE_BYTES // 2**20} MB"
NOT_STORED = "The message could not be stored just now; try again later"


@dataclass(frozen=True)
class Envelope:
    """`sender` is empty for the null sender of a bounce, and `None` if it is not known."""

    sender: str | None = None
    recipients: tuple[str, ...] = ()


class Rejected(Exception):
    """This mail will never be accepted, so the sender should not try again."""

    @property
    def reason(self) -> str:
        """One line of printable ASCII, as an SMTP reply needs."""
        line = " ".join(str(self).split()).encode("ascii", "replace").decode()
        return "".join(filter(str.isprintable, line))[:400] or "The message is refused"


Receive = Callable[[bytes, Envelope], None]
"""Returns once the mail is on disk. Any error but `Rejected` means "try again later"."""


def error_name(error: BaseException) -> str:
    """Only the type of an error is logged, because its text can quote the mail."""
    return f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
