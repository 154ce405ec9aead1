"""Tells a mailing list's traffic from a reply that came through the site's own group address."""

import re

from service.mail.parse.headers import header_addresses, header_text
from service.mail.parse.message import Part
from service.runtime.tokens import TOKEN

_LIST_HEADERS = {
    "list-help",
    "list-id",
    "list-post",
    "list-unsubscribe",
    "mailing-list",
    "x-mailing-list",
    "x-ml-name",
    "x-mlserver",
}
# Where a header gives the list's name, which is the part of its address before the @.
_NAME_IN = {
    "list-id": re.compile(r"(?:^|<)([\w-]+)\."),
    "list-post": re.compile(r"<mailto:([\w.-]+)@"),
    "mailing-list": re.compile(r"^list ([\w.-]+)@"),
}
_ID = re.compile(r"<(\w+)@([^<>]+)>")


def is_list_traffic(message: Part) -> bool:
    is_listed = any(name.lower() in _LIST_HEADERS for name in message) or any(
        message.keyword(name) == "list" for name in ("precedence", "x-precedence")
    )
    return is_listed and not _is_reply_through_group(message)


def _is_reply_through_group(message: Part) -> bool:
    """A person wrote to the list itself, with a reply token in the address, id or subject."""
    names = {
        name
        for header, pattern in _NAME_IN.items()
        for name in pattern.findall(header_text(message, header).lower())
    }
    if any(name in names for name, _, _ in _addresses(message, "from")):
        return False
    answered = _ID.findall(header_text(message, "in-reply-to").lower())
    sites = {domain for word, domain in answered if TOKEN.fullmatch(word)}
    is_in_subject = TOKEN.search(header_text(message, "subject").lower())
    return any(
        name in names and (tag or domain in sites or is_in_subject)
        for name, tag, domain in _addresses(message, "to") + _addresses(message, "cc")
    )


def _addresses(message: Part, header: str) -> list[tuple[str, str, str]]:
    """Each address as its name, plus tag and domain."""
    halves = (each.address.split("@") for each in header_addresses(message, header))
    return [(*local.partition("+")[::2], domain) for local, domain in halves]
