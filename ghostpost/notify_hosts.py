"""`GHOSTPOST_NOTIFY_HOSTS`: the only hosts that notices are posted to."""

import re

from service.web.loopback import is_loopback

_WELL_KNOWN = """
    discord.com, *.discord.com, discordapp.com, hooks.slack.com, ntfy.sh,
    fcm.googleapis.com, jmt17.google.com, updates.push.services.mozilla.com,
    *.push.apple.com, *.notify.windows.com
"""
_ENTRY = re.compile(r"((?:\*\.(?=.+\.))?[a-z0-9-]+(?:\.[a-z0-9-]+)*)(?::([0-9]{1,5}))?")


def notify_origins(hosts: str) -> tuple[str, ...]:
    """Such as `https://ntfy.sh:443`. The word `default` stands for the well-known services."""
    entries = hosts.lower().replace(",", " ").split()
    if entries == ["none"]:
        return ()
    return tuple(
        origin
        for entry in entries
        for origin in (notify_origins(_WELL_KNOWN) if entry == "default" else _origins(entry))
    )


def _origins(entry: str) -> list[str]:
    found = _ENTRY.fullmatch(entry)
    if not found or not 0 < int(found[2] or 1) < 65536:
        raise ValueError(
            "Write none, or hosts with no scheme or path, such as ntfy.sh, ntfy.example.org:8443."
        )
    host, port = found.groups()
    ports = {"https": 443, "http": 80} if is_loopback(host) else {"https": 443}
    return [f"{scheme}://{host}:{int(port or usual)}" for scheme, usual in ports.items()]
