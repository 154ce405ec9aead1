"""Reads a mail server's notice that a mail was not delivered.

A hard bounce stops all mail to a player, so an unclear bounce counts as soft.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from service.inbox.incoming_mail import BounceCause
from service.mail.parse.body import Body
from service.mail.parse.characters import clean_line
from service.mail.parse.headers import header_text
from service.mail.parse.html_text import html_lines
from service.mail.parse.message import Part, parse_message
from service.mail.parse.robots import is_auto_reply, is_from_mail_server, report_type

_ADDRESS = re.compile(r"(?<![\w.+=%-])[\w.+=%-]{1,200}@[\w-][\w.-]{0,252}", re.ASCII)
_ID = re.compile(r"<([!-;=?A-~]{1,200}@[!-;=?A-~]{1,253})>")
_RECIPIENT = re.compile(r"^(?:final|original)-recipient ?:(.*)", re.I | re.M)
_ACTION = re.compile(r"^action ?: *(\w+)", re.I | re.M)
_STATUS = re.compile(r"^status ?: *(\d\.\d+\.\d+)", re.I | re.M)
_ENHANCED_CODE = re.compile(r"(?<![\w.])[45]\.[0-7]\.\d{1,3}(?!\.?\d)")
_REPLY_CODE = re.compile(r"(?<![\w./-])(?:421|45[0-5]|55[0-4])(?=[ :-])")
_COPY_BEGINS = re.compile(
    r"^[ >]{0,8}(?:received|return-path|dkim-signature|message-id|mime-version|reply-to):",
    re.I | re.M,
)
# Codes that blame a full mailbox, our server or this one mail, and so not the address.
_NOT_THE_ADDRESS = re.compile(r"[24]\.|5\.(2\.[23]|1\.[78]|3\.[1-5]|4\.7|6\.|7\.)")
_DEAD_ADDRESS = re.compile(r"5\.1\.([1236]|10)")
# Under a vague code, such as 5.0.0, only the words can tell that the address is not to blame.
_OTHER_CAUSE = re.compile(
    r"quota|(mail|in) ?(box|folder)( is)? full|full mailbox|(insufficient|out of) (disk|storage)"
    r"|storage allocation|mailbox size|too (large|big)|size (limit|exceeds)|delayed|greylist"
    r"|warning (message )?only|only a warning|(will|keep|still) (be |being )?(re)?tr(y|ied)"
    r"|temporar|not (yet been|been) delivered yet|currently unavailable|容量|いっぱい|一杯"
    r"|\bspam|black ?list|block ?list|\b(spf|dkim|dmarc|policy|reputation|rate|frequency)\b"
    r"|authenticat|not allowed|sender (address )?(was )?(rejected|refused|denied)",
    re.I,
)
_PERMANENT = re.compile(
    r"permanent(ly)? (error|fail|fatal)|failed permanently|given up|no such (user|mailbox|recip)"
    r"|(user|recipient|host|mailbox|address|domain)( name)? (is )?(unknown|not found|not listed)"
    r"|(unknown|invalid) (user|recipient|mailbox|address)|(does not|doesn.t) exist|unrouteable"
    r"|(could not|couldn.t) be found|not recognized|doesn.t have an? \S+ account"
    r"|(account|mailbox) (is |has been )?disabled"
    r"|存在しません|見つかりません",
    re.I,
)


@dataclass(frozen=True)
class Bounce:
    cause: BounceCause | None
    """`None` if the mail is only delayed."""
    reason: str
    """The server's words, as one short line."""
    recipients: tuple[str, ...]
    """In lower case. If the bounce is hard, only the addresses for which it is."""
    mentions: tuple[str, ...]
    """Every address and Message-ID in the notice and the returned headers, in lower case."""

    @property
    def hard(self) -> bool:
        return self.cause is BounceCause.ADDRESS


def read_bounce(raw: bytes) -> Bounce | None:
    """`None` unless this is a notice of failed or delayed delivery."""
    message = parse_message(raw)
    body = Body(message)
    if not (body.delivery_status or _is_prose_notice(message)):
        return None
    text = body.plain or "\n".join(line.text for line in html_lines(body.html))
    # Our own mail, copied below the notice, must not be taken for the server's words.
    notice = _COPY_BEGINS.split(text, maxsplit=1)[0]
    verdicts = _report_verdicts(body.delivery_status or notice, notice)
    if verdicts is None:
        named = _addresses(header_text(message, "x-failed-recipients")) or _addresses(notice)
        verdicts = [(_is_hard(message.get("subject", "") + "\n" + notice), named)]
    if not verdicts:
        return None
    hard = any(is_hard for is_hard, _ in verdicts)
    recipients = (each for is_hard, named in verdicts if is_hard == hard for each in named)
    own = [header_text(message, name) for name in ("to", "in-reply-to", "references")]
    everything = "\n".join([*own, text, body.delivery_status, body.returned_headers])
    mentions = _addresses(everything) + _ID.findall(everything.lower())
    is_delay = {each.lower() for each in _ACTION.findall(body.delivery_status)} == {"delayed"}
    cause = BounceCause.ADDRESS if hard else None if is_delay else BounceCause.OTHER
    return Bounce(cause, clean_line(notice)[:200], _distinct(recipients), _distinct(mentions))


def _is_prose_notice(message: Part) -> bool:
    """Read receipts and complaints are reports too, but not about delivery."""
    is_about_delivery = report_type(message).endswith("delivery-status")
    return is_about_delivery and is_from_mail_server(message) and not is_auto_reply(message)


def _report_verdicts(status: str, notice: str) -> list[tuple[bool, list[str]]] | None:
    """For each recipient in an RFC 3464 report that was not reached: is it hard, and who is it?"""
    blocks = [block for block in re.split(r"\n[ \t]*\n", status) if _ACTION.search(block)]
    if not blocks:
        return None
    verdicts = []
    for block in blocks:
        action = _ACTION.findall(block)[0].lower()
        if action in ("delivered", "relayed", "expanded", "deliverable"):
            continue
        code = "".join(_STATUS.findall(block)[:1])
        # 5.0.0 says only that something failed; the cause is then in the words.
        evidence = block + (notice if code in ("", "5.0.0") and len(blocks) == 1 else "")
        hard = action.startswith("fail") and _is_hard(evidence)
        verdicts.append((hard, _addresses(" ".join(_RECIPIENT.findall(block)))))
    return verdicts


def _is_hard(evidence: str) -> bool:
    words = " ".join(_ADDRESS.sub("", evidence).split())
    codes = _ENHANCED_CODE.findall(words)
    if any(map(_NOT_THE_ADDRESS.match, codes)):
        return False
    if any(map(_DEAD_ADDRESS.fullmatch, codes)):
        return True
    if _OTHER_CAUSE.search(words):
        return False
    replies = _REPLY_CODE.findall(words)
    if any(reply.startswith("4") or reply == "552" for reply in replies):
        return False
    return bool(codes or replies or _PERMANENT.search(words))


def _addresses(text: str) -> list[str]:
    return [address.rstrip(".").lower() for address in _ADDRESS.findall(text)]


def _distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))
