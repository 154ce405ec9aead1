"""The ways in which sending can fail, and which of them a relay's refusal is."""

import re
from typing import Literal


class TryLater(Exception):
    """This mail did not go. Whether other mail can is for the outbox to find out."""


class Undeliverable(Exception):
    """This mail will never go. `bad_address` means that no mail to this recipient will."""

    def __init__(self, reason: str, *, bad_address: bool = False) -> None:
        super().__init__(reason)
        self.bad_address = bad_address


class RelayDown(Exception):
    """The relay failed before it was told the recipient, so no mail can go."""


SmtpError = TryLater | Undeliverable | RelayDown
Step = Literal["MAIL", "RCPT", "DATA"]

_NO_SUCH_MAILBOX = re.compile(
    r"\b5\.1\.(1|2|3|6|10)\b"
    r"|(unknown|invalid|no such) (user|recipient|mailbox|address)"
    r"|(user|recipient|mailbox|address) (is )?(unknown|not found)"
    r"|does ?n[o']t exist|unrouteable address",
    re.IGNORECASE,
)
# Postfix and Exim wait until RCPT to refuse a sender, and may call that an unknown user too.
_ABOUT_US = re.compile(
    r"\b5\.7\.\d|\b5\.1\.[78]\b|sender|helo|client host|authenticat|your account"
    r"|\blimit|too many|quota|probation",
    re.IGNORECASE,
)


def without_addresses(text: str, sender: str, recipient: str) -> str:
    """Replies echo addresses, which may hold a token, or a word that would be misread."""
    roles = {sender.lower(): "[sender]", recipient.lower(): "[recipient]"}
    known = "|".join(re.escape(address) for address in sorted(roles, key=len)[::-1] if address)
    return re.sub(
        rf"{known}|[^\s<>@]+@[^\s<>]+",
        lambda found: roles.get(found[0].lower(), "[address]"),
        text,
        flags=re.IGNORECASE,
    )


def error_for_reply(step: Step, code: int, text: str, *, smtputf8: bool = False) -> SmtpError:
    """`text` is the reply after `without_addresses`.

    Even a 5xx is tried again, since providers report a spent quota with one. MAIL is the same for
    every mail, unless it asks for SMTPUTF8.
    """
    reason = f"The relay answered {step} with {code} {text}"
    if step == "MAIL" and not smtputf8:
        return RelayDown(reason)
    is_missing = _NO_SUCH_MAILBOX.search(text) and not _ABOUT_US.search(text)
    if step == "RCPT" and 500 <= code <= 599 and is_missing:
        return Undeliverable(reason, bad_address=True)
    return TryLater(reason)
