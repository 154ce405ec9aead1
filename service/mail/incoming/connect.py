"""Connects the SMTP listener and the IMAP mailbox to a site."""

from contextlib import suppress
from functools import partial
from typing import Literal

from service.mail.addressing import is_ours
from service.mail.incoming.imap_mailbox import Mailbox
from service.mail.incoming.intake import is_for_us, receive
from service.mail.incoming.smtp_listener import SmtpListener
from service.runtime import downtime
from service.runtime.site import Site
from service.store import OUTAGES, SiteValue

_BOOKMARK = "mailbox bookmark"


def listener_for(
    site: Site, host: str, port: int, protocol: Literal["smtp", "lmtp"]
) -> SmtpListener:
    accepts = partial(is_ours, site.config)
    return SmtpListener(
        host, port, protocol=protocol, accepts=accepts, receive=partial(receive, site)
    )


def mailbox_for(site: Site, url: str) -> Mailbox:
    def load() -> str | None:
        with site.store.read() as session:
            bookmark = session.get(SiteValue, _BOOKMARK)
            return bookmark.value if bookmark else None

    def save(bookmark: str) -> None:
        with site.store.write() as session:
            session.merge(SiteValue(name=_BOOKMARK, value=bookmark))

    def caught_up() -> None:
        with suppress(*OUTAGES):  # Without a heartbeat the match clocks stop, which is right.
            downtime.send_heartbeat(site, downtime.MAILBOX)

    return Mailbox(
        url,
        receive=partial(receive, site),
        wanted=partial(is_for_us, site),
        load=load,
        save=save,
        caught_up=caught_up,
    )
