"""The addresses of chat hooks and push services: which we post to, and keeping them unseen."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

LONGEST_URL = 2000
"""Some push services use most of that."""
LONGEST_HOOK = 350
"""Shorter, since a hook has to fit on one line of a mail."""

# Stricter than any HTTP client, so that no client can find another host in it than we do.
_URL = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,8})"
    r"(?::(?P<port>[0-9]{1,5}))?(?P<path>/[\w.~%!$&'()*+,;=:@/-]*)(?:\?[\w.~%!$&'()*+,;=:@/?-]*)?",
    re.ASCII | re.IGNORECASE,
)
_SETTING = r"(?:notify|通知先)(?:\W{0,4}| to )"
_WELL_KNOWN = r"(?=http\S{0,100}?(?:/api/(?:v\d+/)?webhooks/|hooks\.slack\.com/|ntfy\.sh/))"
_HOOK = re.compile(
    rf"({_SETTING}|{_WELL_KNOWN})(https?://)(?:[^\s/@]{{0,100}}@)?([\w.:-]*)\S*", re.I
)
_AWAITS_HOOK = re.compile(rf"(?:set|設定).{{0,20}}?{_SETTING}", re.IGNORECASE)


@dataclass(frozen=True)
class Url:
    """`origin` always has its port, as in `https://ntfy.sh:443`."""

    origin: str
    host: str
    path: str

    def is_among(self, origins: Collection[str]) -> bool:
        """Nothing is looked up. In `origins`, a `*` stands for any subdomain."""
        return any(fnmatchcase(self.origin, each) for each in origins)


def read_url(text: str) -> Url | None:
    found = _URL.fullmatch(text) if len(text) <= LONGEST_URL else None
    if not found:
        return None
    scheme, host = found["scheme"].lower(), found["host"].lower()
    port = int(found["port"] or (443 if scheme == "https" else 80))
    return Url(f"{scheme}://{host}:{port}", host, found["path"])


def hide_hooks(text: str) -> str:
    """The text, with every URL that is a hook, or was given as one, cut down to its host."""
    return _HOOK.sub(r"\1\2\3/…", text) if "://" in text else text


def rejoin_hooks(lines: Sequence[str]) -> list[str]:
    """A mail program that wraps `set notify URL` puts the URL on a line of its own."""
    joined: list[str] = []
    for line in lines:
        is_url = line.lstrip(" <").startswith(("http://", "https://"))
        if is_url and joined and _AWAITS_HOOK.fullmatch(joined[-1].strip()):
            joined[-1] = f"{joined[-1].rstrip()} {line.strip()}"
        else:
            joined.append(line)
    return joined
