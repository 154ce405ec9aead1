"""Whose fault a relay's refusal is: the recipient's, the moment's or our own account's.

The reply code alone cannot tell. Providers report a spent quota with a 5xx, and taking that at
its word would throw away every mail in the queue.
"""

import re
from typing import Literal


class TryLater(Exception):
    """This mail cannot go now. Others may."""


class Undeliverable(Exception):
    """This mail will never go. `bad_address` means that no mail to this recipient will."""

    def __init__(self, reason: str, *, bad_address: bool = False) -> None:
        super().__init__(reason)
        self.bad_address = bad_address


class RelayDown(Exception):
    """No mail can go until the relay, or our account with it, is in order again."""


SmtpError = TryLater | Undeliverable | RelayDown


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_LOGIN_CODES = {530, 534, 535, 538}

# A trial account writes only to addresses that the host has listed. The rest of the queue can go.
_NOT_ON_TRIAL_LIST = _any_of(
    r"identities failed the check(?!.*\[sender\]).*\[recipient\]",  # Amazon SES
    r"authori[sz]ed recipients",  # Mailgun
)
_OUR_ACCOUNT = _any_of(
    r"\b5\.4\.5\b",  # Gmail's daily limit
    r"\b5\.1\.(8|90)\b|\b5\.7\.(57|60|23[23]|70[58]|750)\b",  # Microsoft's blocks and limits
    r"SubmissionQuota|Submission\.Exception:Quota|OutboundSpam|SendAsDenied|thread limit",
    r"not (allowed|permitted|authori[sz]ed) to (send|relay|perform)",
    r"relay(ing)?( access)? (is )?(denied|not (permitted|allowed))|(unable to|not) relay",
    r"(sender( address)?|client host|helo command) (rejected|refused|denied|blocked)",
    r"sender (verify|identity|signature)|(address|domain) is not verified",
    r"authentication (is )?(required|failed)|not authenticated|must authenticate",
    r"sending (is )?(paused|suspended|disabled)|unusual sending activity",
    r"your account (is|has been) (\w+ )?(suspended|disabled|blocked|locked|paused)",
)
_THEIR_MAILBOX = _any_of(r"\b[45]\.2\.[123]\b", r"mailbox|inbox|over ?quota|is receiving mail")
_THIS_MESSAGE = _any_of(r"\b5\.3\.4\b", r"\bsize\b|\blength\b|too (big|large|long)|\bhops?\b")
_OUR_LIMIT = _any_of(
    r"quota|throttl|\bcredits\b|rate.?limit|\brate exceeded",
    r"limit (\w+ ){0,2}(exceeded|reached)|(exceeded|reached)\b.{0,40}\b(limit|max)",
    r"too (many|much) (messages|e?mails?|requests|connections)",
)
_NO_SUCH_MAILBOX = _any_of(
    r"\b5\.1\.(1|2|3|6|10)\b",
    r"(unknown|invalid|no such) (user|recipient|mailbox|address)",
    r"(user|recipient|mailbox|address) (is )?(unknown|not found)",
    r"does ?n[o']t exist|unrouteable address",
)
_POLICY = re.compile(r"\b5\.7\.\d")


def without_addresses(text: str, sender: str, recipient: str) -> str:
    """Replies echo addresses, which may hold a token, or a word such as "quota" to mislead us."""
    roles = {sender.lower(): "[sender]", recipient.lower(): "[recipient]"}
    known = "|".join(re.escape(address) for address in sorted(roles, key=len)[::-1] if address)
    return re.sub(
        rf"{known}|[^\s<>@]+@[^\s<>]+",
        lambda found: roles.get(found[0].lower(), "[address]"),
        text,
        flags=re.IGNORECASE,
    )


def judge(step: Literal["MAIL", "RCPT", "DATA"], code: int, text: str) -> SmtpError:
    """`text` is the reply as `without_addresses` leaves it."""
    reason = f"The relay answered {step} with {code} {text}"
    if step == "MAIL" or code in _LOGIN_CODES:
        return RelayDown(reason)
    if _NOT_ON_TRIAL_LIST.search(text):
        return TryLater(reason)
    if _OUR_ACCOUNT.search(text) or _is_our_limit(text):
        return RelayDown(reason)
    if not 500 <= code <= 599:
        return TryLater(reason)
    missing = step == "RCPT" and _NO_SUCH_MAILBOX.search(text) and not _POLICY.search(text)
    return Undeliverable(reason, bad_address=bool(missing))


def _is_our_limit(text: str) -> bool:
    others = (_THEIR_MAILBOX, _THIS_MESSAGE, _NO_SUCH_MAILBOX)
    return bool(_OUR_LIMIT.search(text)) and not any(other.search(text) for other in others)
