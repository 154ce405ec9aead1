"""Making the parts from the settings. Whatever stops a start becomes one line for the host."""

import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Literal

import click
from sqlalchemy.exc import DBAPIError

from ghostpost.settings import BadSetting, Endpoint, Settings, load_settings
from service.mail.incoming.connect import listener_for, mailbox_for
from service.mail.mailroom import Mailroom
from service.mail.outgoing.relay import Relay
from service.mail.outgoing.send import Transport
from service.runtime.site import Job, Site, Wake
from service.store import Store
from service.store.checks import try_writing
from service.store.schema import WrongVersion, migrate, require_current

if TYPE_CHECKING:
    from service.web.app import WebConfig


def settings_or_stop() -> Settings:
    try:
        return load_settings()
    except BadSetting as bad:
        raise click.ClickException(str(bad)) from None


def open_store(settings: Settings, *, upgrade: bool = False) -> Store:
    setting = "GHOSTPOST_DATABASE_URL" if settings.database_url else "GHOSTPOST_DATA"
    try:
        if not settings.database_url:
            make_data_folder(settings)
        store = Store(settings.store_url)
        (migrate if upgrade else require_current)(store)
        if upgrade:
            try_writing(store)
    except WrongVersion as wrong:
        raise click.ClickException(str(wrong)) from None
    except (OSError, DBAPIError) as error:
        cause = cause_of(error)
        raise click.ClickException(f"Cannot open the store ({setting}): {cause}") from None
    return store


def make_data_folder(settings: Settings) -> None:
    """For its owner alone: the store holds the signing key and every match's seed."""
    settings.data.expanduser().mkdir(mode=0o700, parents=True, exist_ok=True)


def cause_of(error: Exception) -> str:
    """In the driver's own words, without the statement."""
    return str(getattr(error, "orig", error)).splitlines()[0]


def open_site(settings: Settings) -> Site:
    """For a process with no workers of its own."""
    return Site(open_store(settings), _wake_for(settings), settings.config)


def _wake_for(settings: Settings) -> Wake:
    if not settings.redis_url:
        return _LeaveItToTheSweep()
    # Imported late, as the web is below, to keep `deliver` quick: it starts once for every mail.
    from worker.redis_broker import RedisBell, redis_app
    from worker.wake import CeleryWake

    return CeleryWake(redis_app(settings.redis_url), RedisBell(settings.redis_url))


class _LeaveItToTheSweep:
    """The workers of `ghostpost serve` cannot be reached from another process."""

    def __call__(self, job: Job, *row_ids: int) -> None:
        pass

    def ruled(self, inbox_id: int) -> None:
        pass

    def await_ruled(self, inbox_id: int, seconds: float) -> None:
        time.sleep(seconds)


def web_config(settings: Settings) -> "WebConfig":
    from service.web.app import WebConfig

    return WebConfig(
        settings.host_token, settings.inbound_secret, settings.has_mailroom, settings.proxies
    )


def transport_for(settings: Settings, site: Site) -> Transport:
    if settings.relay_url:
        return relay_for(settings)
    return Mailroom(site)


def relay_for(settings: Settings, timeout: float = 30) -> Relay:
    assert settings.relay_url
    helo, command = settings.config.domain, settings.oauth_command
    return Relay(settings.relay_url, helo=helo, oauth_command=command, timeout=timeout)


@contextmanager
def taking_mail(settings: Settings, site: Site) -> Iterator[None]:
    endpoints: dict[Literal["smtp", "lmtp"], Endpoint | None] = {
        "smtp": settings.smtp_in,
        "lmtp": settings.lmtp_in,
    }
    with ExitStack() as started:
        for protocol, endpoint in endpoints.items():
            if endpoint:
                listener = listener_for(site, *endpoint, protocol)
                with binding(f"{protocol.upper()}_IN", endpoint):
                    listener.start()
                started.callback(listener.stop)
        if server := settings.mailbox:
            mailbox = mailbox_for(site, server, settings.imap_done_folder)
            mailbox.start()
            started.callback(mailbox.stop)
        yield


@contextmanager
def binding(setting: str, endpoint: Endpoint) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise click.ClickException(
            f"Cannot listen on {endpoint}: {cause}. Choose another with GHOSTPOST_{setting}."
        ) from None


def stop_signal() -> threading.Event:
    """Set by Ctrl-C or SIGTERM, so that the caller can finish what it is doing."""
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    return stopping


def wait_for(stopping: threading.Event) -> None:
    # On Windows, Ctrl-C does not interrupt a wait. Its handler runs once the wait has timed out.
    while not stopping.wait(0.5):
        pass


def start_logging() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
