"""What the ways in have in common when they hand a mail over."""

from service.mail.envelope import MAX_MESSAGE_BYTES, Rejected

TOO_LARGE = f"The message is larger than the limit of {MAX_MESSAGE_BYTES // 2**20} MB"
NOT_STORED = "The message could not be stored just now; try again later"


def reason_of(rejection: Rejected) -> str:
    """The reason, made fit for a status line whatever it holds."""
    line = " ".join(str(rejection).split()).encode("ascii", "replace").decode()
    return "".join(filter(str.isprintable, line))[:400] or "The message is refused"


def kind_of(error: BaseException) -> str:
    """All that may be logged of an error in storing, whose text can quote the mail."""
    return f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
