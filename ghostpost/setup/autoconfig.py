"""Finds an address's mail servers: by a preset, or by Mail Autoconfig (draft-ietf-mailmaint)."""

import re
from collections.abc import Callable, Iterator
from http.client import HTTPException
from typing import Any
from urllib.request import HTTPRedirectHandler, Request, build_opener
from xml.etree.ElementTree import Element, ParseError, fromstring

from dns.exception import DNSException
from dns.resolver import resolve

from ghostpost.doctor.domain import is_local
from ghostpost.setup.providers import Provider, Server, preset_behind, preset_for

_SECONDS = 5
_MAX_BYTES = 256 * 1024
_DATABASE = "https://v1.ispdb.net"
_HOST = re.compile(r"[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63}){1,10}")
_LOGIN = re.compile(r"[!-~]{1,320}")
# Such as co.uk, under which anyone could register the name "autoconfig".
_PUBLIC_SUFFIX = re.compile(r"[^.]+|[^.]{1,3}\.[^.]{2}")
# Best first. A server without TLS is never offered.
_SCHEMES = {
    "imap": {"SSL": "imaps", "STARTTLS": "imap+starttls"},
    "smtp": {"SSL": "smtps", "STARTTLS": "smtp+starttls"},
}


def fetch(url: str) -> bytes | None:
    try:
        with build_opener(_OnlyToHttps).open(url, timeout=_SECONDS) as response:
            return bytes(response.read(_MAX_BYTES))
    except (OSError, HTTPException, ValueError):
        return None


def first_mx(domain: str) -> str | None:
    try:
        records = resolve(f"{domain}.", "MX", lifetime=_SECONDS)
    except DNSException:
        return None
    return str(min(records, key=lambda record: record.preference).exchange).rstrip(".").lower()


def find_provider(
    domain: str,
    fetch: Callable[[str], bytes | None] = fetch,
    first_mx: Callable[[str], str | None] = first_mx,
) -> Provider | None:
    """Only the domain is sent anywhere."""

    def published(urls: Iterator[str]) -> Provider | None:
        found = (_provider_in(xml, url, domain) for url in urls if (xml := fetch(url)))
        return next(filter(None, found), None)

    if is_local(domain):
        return None
    if provider := preset_for(domain) or published(_urls_for(domain)):
        return provider
    mx_host = first_mx(domain)
    return (preset_behind(mx_host) or published(_urls_behind(mx_host, domain))) if mx_host else None


def _urls_for(domain: str) -> Iterator[str]:
    yield f"https://autoconfig.{domain}/mail/config-v1.1.xml"
    yield f"https://{domain}/.well-known/autoconfig/mail/config-v1.1.xml"
    yield f"{_DATABASE}/{domain}"


def _urls_behind(mx_host: str, domain: str) -> Iterator[str]:
    """For each domain above the host that takes the mail, the nearest first."""
    labels = mx_host.split(".")
    for above in (".".join(labels[start:]) for start in range(1, len(labels) - 1)):
        if _PUBLIC_SUFFIX.fullmatch(above):
            yield f"{_DATABASE}/{above}"
        elif above != domain:
            yield from _urls_for(above)


def _provider_in(xml: bytes, url: str, domain: str) -> Provider | None:
    try:
        config = fromstring(xml)
    except (ParseError, ValueError, LookupError):
        return None
    imap, smtp = (_best_server(config, kind, domain) for kind in _SCHEMES)
    if not (imap and smtp):
        return None
    logins = config.iterfind("emailProvider/*[@type='imap']/authentication")
    oauth_only = {(each.text or "").strip() for each in logins} == {"OAuth2"}
    return Provider(f"The servers named at {url}", imap, smtp, oauth_only=oauth_only)


def _best_server(config: Element, kind: str, domain: str) -> Server | None:
    for socket_type, scheme in _SCHEMES[kind].items():
        for entry in config.iterfind(f"emailProvider/*[@type='{kind}']"):
            said = {field.tag: (field.text or "").strip() for field in entry}
            host = said.get("hostname", "").replace("%EMAILDOMAIN%", domain).lower()
            port, login = said.get("port", ""), said.get("username") or Server.login
            is_sound = _HOST.fullmatch(host) and _is_port(port) and _LOGIN.fullmatch(login)
            if is_sound and said.get("socketType") == socket_type:
                return Server(scheme, host, int(port), login)
    return None


def _is_port(text: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,5}", text)) and 0 < int(text) < 65536


class _OnlyToHttps(HTTPRedirectHandler):
    """Whoever could change the answer on its way could have the password sent to them."""

    def redirect_request(self, *arguments: Any) -> Request | None:
        redirected = super().redirect_request(*arguments)
        return redirected if redirected and redirected.type == "https" else None
