"""The URL of a mail server that we log in to, and how to log it without the password."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import unquote, urlsplit

Security = Literal["plain", "starttls", "tls"]
Schemes = Mapping[str, tuple[Security, int]]
"""Each scheme's security and usual port."""

_ESCAPE_HINT = "In a login or password, write @ as %40, / as %2F, ? as %3F and # as %23."
_MAX_LINE = 400


class LoginRefused(Exception):
    """The server has answered, and does not take this login."""


@dataclass(frozen=True)
class ServerUrl:
    security: Security
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    path: str
    oauth_command: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def token_command(self, *, offers_xoauth2: bool) -> str | None:
        """`None` to log in by password, as at a relay of another provider that has no XOAUTH2."""
        return self.oauth_command if offers_xoauth2 or not self.password else None

    def quotable(self, said: object) -> str:
        """What the server or a library said, as one short line that is safe to log."""
        text = said.decode(errors="replace") if isinstance(said, bytes) else str(said)
        if self.password:
            text = text.replace(self.password, "***")
        return "".join(filter(str.isprintable, " ".join(text.split())))[:_MAX_LINE]


def parse_server_url(url: str, schemes: Schemes, oauth_command: str | None) -> ServerUrl:
    """No error quotes the URL: a badly escaped password can turn up in any part of it."""
    try:
        parts = urlsplit(url.strip())
        port, host = parts.port, parts.hostname or ""
        host.encode("idna")
    except ValueError:
        raise ValueError(f"The URL's host or port cannot be read. {_ESCAPE_HINT}") from None
    if parts.scheme not in schemes:
        *others, last = (f"{scheme}://" for scheme in schemes)
        raise ValueError(f"The URL must begin with {', '.join(others)} or {last}.")
    if parts.query or parts.fragment or "@" in parts.path:
        raise ValueError(f"The URL has a stray @, ? or # after its host. {_ESCAPE_HINT}")
    if not host:
        raise ValueError("The URL names no host.")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if bool(user) != bool(password) and not (user and oauth_command):
        raise ValueError(
            "The URL must give both a login and a password, as user:password@host. "
            "With GHOSTPOST_OAUTH_COMMAND, the login alone is enough."
        )
    if not (user + password).isprintable():
        raise ValueError("The URL's login or password holds a control character.")
    security, usual_port = schemes[parts.scheme]
    path = unquote(parts.path.strip("/"))
    return ServerUrl(security, host, port or usual_port, user, password, path, oauth_command)
