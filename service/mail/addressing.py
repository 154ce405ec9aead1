"""Puts a mail's token into its addresses and ids, and finds it again in a reply."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from service.inbox.incoming_mail import MailHeaders
from service.runtime.site import Config, Site
from service.runtime.tokens import TOKEN, Purpose


def is_ours(config: Config, address: str) -> bool:
    """The service's address, with or without a plus part."""
    local, _, domain = address.lower().rpartition("@")
    own = config.address.rpartition("@")[0]
    return domain == config.domain and (local == own or local.startswith(f"{own}+"))


def reply_address(config: Config, token: str) -> str:
    local = config.address.rpartition("@")[0]
    return f"{local}+{token}@{config.domain}" if config.plus_addressing else config.address


def message_id(config: Config, token: str) -> str:
    return f"<{token}@{config.domain}>"


def subject_line(config: Config, token: str, subject: str) -> str:
    """A reply repeats the subject, which holds the token if nothing else is sure to."""
    if config.plus_addressing or config.relay_keeps_message_id:
        return subject
    return f"{subject.rstrip()} [{token}]"


def mailto(config: Config, token: str, subject: str, command: str) -> str:
    """A link's mail has no In-Reply-To, so without plus addressing the subject holds the token."""
    subject = subject if config.plus_addressing else f"{subject} [{token}]"
    address = quote(reply_address(config, token), safe="@+")
    return f"mailto:{address}?subject={quote(subject, safe='')}&body={quote(command, safe='')}"


def answered_nonce(site: Site, mail: MailHeaders) -> str | None:
    """The nonce of the mail that this one answers. References is not used: it lists every turn."""
    places = [address for address in mail.recipients if is_ours(site.config, address)]
    # The subject even with plus addresses on, since they may have been off when ours was sent.
    places += [*mail.in_reply_to[:5], mail.subject]
    return next(iter(nonces_in(site, places)), None)


def nonces_in(site: Site, texts: Iterable[str]) -> tuple[str, ...]:
    words = (word for text in texts for word in re.split("[^a-z0-9]", text.lower()))
    nonces = (site.tokens.nonce(Purpose.REPLY, word) for word in words if TOKEN.fullmatch(word))
    return tuple(dict.fromkeys(filter(None, nonces)))
