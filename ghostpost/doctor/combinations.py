"""Settings that are each valid, but unwise together."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from ghostpost.doctor.domain import is_local
from ghostpost.doctor.finding import Finding, fail, ok, warn
from ghostpost.settings import Settings
from service.web.loopback import is_loopback

_TOPIC = "settings"
_SHORTEST_SECRET = 20


def check_settings(settings: Settings) -> list[Finding]:
    findings = [*_reach(settings), *_secrets(settings), *_size(settings)]
    return findings or [ok(_TOPIC, f"Players write to {settings.address}.")]


def _reach(settings: Settings) -> Iterator[Finding]:
    links = urlsplit(settings.public_url or "")
    if links.scheme == "http" and not is_loopback(links.hostname or ""):
        yield warn(
            _TOPIC,
            "Links are not HTTPS, so a seat's link can be read on its way.",
            "Put a proxy with TLS in front, and begin GHOSTPOST_BASE_URL with https://.",
        )
    if not (relay := settings.relay):
        if not settings.has_mailroom:
            yield fail(
                _TOPIC,
                "The site has neither a relay nor a mailroom, so no mail reaches anyone.",
                "Set GHOSTPOST_RELAY_URL. The mailroom exists only on a site that is loopback.",
            )
        return
    # A relay on this machine may be a mail catcher for trying things out.
    flag = warn if is_loopback(relay.host) else fail
    if is_local(settings.config.domain):
        yield flag(
            _TOPIC,
            f"Mail goes out through a relay, but no reply can reach {settings.address}.",
            "Set GHOSTPOST_ADDRESS to the address that the relay sends for.",
        )
    if links.hostname and is_loopback(links.hostname):
        yield flag(
            _TOPIC,
            f"Mail goes out through a relay, but its links to {links.hostname} work only here.",
            "Set GHOSTPOST_BASE_URL to the site's public address, or to none.",
        )


def _secrets(settings: Settings) -> Iterator[Finding]:
    secrets = {"HOST_TOKEN": settings.host_token, "INBOUND_SECRET": settings.inbound_secret}
    for name, secret in secrets.items():
        if secret and len(secret) < _SHORTEST_SECRET:
            yield (warn if settings.has_mailroom else fail)(
                _TOPIC,
                f"GHOSTPOST_{name} is short enough to guess.",
                f"Use {_SHORTEST_SECRET} random characters or more, as from: openssl rand -hex 24",
            )
    servers = {"RELAY_URL": settings.relay, "IMAP_URL": settings.mailbox}
    for name, server in servers.items():
        if server and server.user and server.security == "plain" and not is_loopback(server.host):
            yield warn(
                _TOPIC,
                f"GHOSTPOST_{name} sends its password unencrypted.",
                "Use a scheme with TLS: smtp+starttls://, smtps:// or imaps://.",
            )


def _size(settings: Settings) -> Iterator[Finding]:
    if settings.redis_url and not settings.database_url:
        yield warn(
            _TOPIC,
            "Redis is set without PostgreSQL. Parts that do not share one folder each get a store.",
            "Set GHOSTPOST_DATABASE_URL, or unset GHOSTPOST_REDIS_URL and run: ghostpost serve",
        )
