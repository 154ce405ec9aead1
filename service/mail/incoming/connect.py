"""Connects the SMTP listener and the IMAP mailbox to a site."""

import ssl
import time
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Literal

from service.mail.addressing import is_ours
from service.mail.envelope import Envelope
from service.mail.incoming import intake, whose_mail
from service.mail.incoming.imap_bookmark import Bookmark
from service.mail.incoming.imap_mailbox import Mailbox
from service.mail.incoming.smtp_listener import SmtpListener
from service.mail.server_url import ServerUrl
from service.runtime import downtime
from service.runtime.site import Site
from service.store import SiteValue

_BOOKMARK = "mailbox bookmark"


def listener_for(
    site: Site, host: str, port: int, protocol: Literal["smtp", "lmtp"]
) -> SmtpListener:
    accepts = partial(is_ours, site.config)
    return SmtpListener(
        host, port, protocol=protocol, accepts=accepts, receive=partial(intake.receive, site)
    )


def mailbox_for(
    site: Site, server: ServerUrl, done_folder: str | None, tls: ssl.SSLContext | None = None
) -> Mailbox:
    return Mailbox(server, partial(_Intake, site), _Clocks(site), done_folder=done_folder, tls=tls)


def collect_from_now_on(site: Site) -> None:
    """A site that has never read its mailbox will take the mail that comes before it starts."""
    inbox = _Intake(site, None)
    if inbox.load() is None:
        inbox.save(Bookmark(not_before=int(time.time())))


@dataclass(frozen=True)
class _Intake:
    site: Site
    other_folder: str | None

    def wants(self, raw: bytes) -> bool:
        is_wanted = whose_mail.has_our_token if self.other_folder else whose_mail.is_for_us
        return is_wanted(self.site, raw)

    def store(self, raw: bytes) -> int:
        return intake.store(self.site, raw, Envelope())

    def is_for_the_owner(self, inbox_id: int) -> bool | None:
        return whose_mail.is_for_the_owner(self.site, inbox_id)

    def load(self) -> Bookmark | None:
        with self.site.store.read() as session:
            saved = session.get(SiteValue, self._key)
        return Bookmark.parse(saved.value) if saved else None

    def save(self, bookmark: Bookmark) -> None:
        with self.site.store.write() as session:
            session.merge(SiteValue(name=self._key, value=str(bookmark)))

    @property
    def _key(self) -> str:
        return f"{_BOOKMARK} of {self.other_folder}" if self.other_folder else _BOOKMARK


@dataclass(frozen=True)
class _Clocks:
    site: Site

    def caught_up(self) -> None:
        downtime.mailbox_is_read(self.site)

    def still_connected(self) -> None:
        downtime.send_heartbeat(self.site, downtime.MAILBOX)

    def awaits_mailbox(self) -> bool:
        return downtime.is_deadline_near(self.site)

    def was_cut_off(self, seconds: float) -> None:
        downtime.add_downtime(self.site, timedelta(seconds=seconds))
