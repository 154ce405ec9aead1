"""Telling visitors apart by their network address, and bounding what each may cause."""

from datetime import timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from flask import current_app, request

from service.messages import refusals
from service.runtime.rate_limits import RateLimit
from service.runtime.transaction import Transaction
from service.web.context import site
from service.web.loopback import is_loopback

_HOUR = timedelta(hours=1)
# One household is given a whole /64.
_IPV6_NETWORK_BYTES = 8

_STATUS = {
    refusals.MayNotStart.kind: 403,
    refusals.TooManyFromHere.kind: 429,
    refusals.TooManyMatches.kind: 429,
    refusals.TooManyStrangers.kind: 429,
}


def status_of(rule: str) -> int:
    """Of a form that is refused by this rule."""
    return _STATUS.get(rule, 422)


def count_mails(tx: Transaction, count: int = 1) -> None:
    """For addresses that the visitor typed. A refusal later in the transaction gives them back."""
    for _ in range(count):
        _take(tx, _mail_limit())


def require_mail_left(tx: Transaction) -> None:
    if _mail_limit().left(tx.session, _visitor(), tx.now) <= 0:
        raise refusals.TooManyFromHere()


def count_start(tx: Transaction) -> None:
    """Of a match or a club."""
    _take(tx, RateLimit("visitor-starts", 2 * site().config.visitor_limit, _HOUR))


def _mail_limit() -> RateLimit:
    return RateLimit("visitor-mails", site().config.visitor_limit, _HOUR)


def _take(tx: Transaction, limit: RateLimit) -> None:
    if limit.take(tx.session, _visitor(), tx.now) is None:
        raise refusals.TooManyFromHere()


def _visitor() -> str:
    """Signed, so that the store holds nobody's network address."""
    address = peer = _parsed(request.remote_addr or "")
    # Each proxy adds to the end. Whatever comes before that, the visitor may have made up.
    hops = request.headers.get("X-Forwarded-For", "").split(",")
    if 0 < (proxies := _proxies(peer)) <= len(hops):
        address = _parsed(hops[-proxies]) or peer
    whose = address.packed[:_IPV6_NETWORK_BYTES].hex() if address else ""
    return site().tokens.derive(f"visitor {whose}")


def _proxies(peer: IPv4Address | IPv6Address | None) -> int:
    """Unless the host says how many: one, if a public site is reached from its own network."""
    stated: int | None = current_app.config["PROXIES"]
    if stated is not None:
        return stated
    base = urlsplit(site().config.base_url or "http://localhost")
    is_public = base.scheme == "https" or not is_loopback(base.hostname or "")
    return int(is_public and not (peer and peer.is_global))


def _parsed(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port."""
    text = text.strip()
    if text.startswith("[") or text.count(":") == 1:
        text = text.rpartition("]" if "]" in text else ":")[0].lstrip("[")
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
