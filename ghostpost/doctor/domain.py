"""What the DNS says of the site's mail domain: MX, SPF (RFC 7208) and DMARC (RFC 7489)."""

import re
from collections.abc import Iterator
from typing import Any

from dns.exception import DNSException
from dns.resolver import NXDOMAIN, NoAnswer, Resolver

from ghostpost.doctor.finding import Finding, fail, ok, skip, warn

_SECONDS = 5
_RESERVED = ("localhost", "local", "test", "invalid", "example", "internal", "home.arpa")
_EXAMPLES = ("example.com", "example.net", "example.org")
_SPF = re.compile(r"v=spf1( |$)", re.I)
_DMARC = re.compile(r"v *= *DMARC1 *(;|$)")
_POLICY = re.compile(r"; *p *= *(none|quarantine|reject) *(;|$)", re.I)


def is_local(domain: str) -> bool:
    return any(f".{domain}".endswith(f".{suffix}") for suffix in (*_RESERVED, *_EXAMPLES))


def check_domain(domain: str, resolver: Resolver | None = None) -> Iterator[Finding]:
    for topic, check in (("MX", _mx), ("SPF", _spf), ("DMARC", _dmarc)):
        if is_local(domain):
            yield skip(topic, f"{domain} is not a domain of the public DNS.")
            continue
        try:
            yield check(resolver or Resolver(), domain)
        except DNSException as error:
            text = f"The DNS gave no answer about {domain} ({type(error).__name__})."
            yield fail(topic, text, "Check this machine's resolver and the domain's name servers.")


def _mx(resolver: Resolver, domain: str) -> Finding:
    records = sorted(_records(resolver, domain, "MX"), key=lambda record: record.preference)
    hosts = [str(record.exchange).rstrip(".") for record in records]
    advice = f"Add an MX record to {domain} that names the server which takes its mail."
    if not hosts and _has_address(resolver, domain):
        return warn("MX", f"{domain} has no MX record, so replies go to its web address.", advice)
    if not any(hosts):  # "." says that the domain takes no mail
        return fail("MX", f"{domain} takes no mail, so replies will bounce.", advice)
    if not any(_has_address(resolver, host) for host in hosts if host):
        text = f"Mail for {domain} goes to {hosts[0]}, which has no IP address."
        return fail("MX", text, f"Add an A record to {hosts[0]}, or mend the MX record.")
    return ok("MX", f"Mail for {domain} goes to {', '.join(hosts)}.")


def _spf(resolver: Resolver, domain: str) -> Finding:
    records = list(filter(_SPF.match, _texts(resolver, domain)))
    if not records:
        advice = f"Add the TXT record that your relay gives you to {domain}. It begins v=spf1."
        return fail("SPF", f"{domain} has no SPF record, so its mail may count as spam.", advice)
    if len(records) > 1:
        text = f"{domain} has {len(records)} SPF records, so none counts."
        return fail("SPF", text, "Merge them into one.")
    terms = records[0].lower().split()[1:]
    if {"all", "+all"} & {*terms}:
        return fail("SPF", f"SPF lets anyone send as {domain}.", "End the record with ~all.")
    if all(term.startswith(("-", "~")) for term in terms):
        return fail("SPF", f"SPF lets nobody send as {domain}.", "Add your relay to the record.")
    return ok("SPF", records[0])


def _dmarc(resolver: Resolver, domain: str) -> Finding:
    """A domain with no policy of its own has that of the nearest above it."""
    labels = domain.split(".")
    for name in ("_dmarc." + ".".join(labels[start:]) for start in range(len(labels) - 1)):
        records = list(filter(_DMARC.match, _texts(resolver, name)))
        if len(records) == 1 and _POLICY.search(records[0]):
            return ok("DMARC", f"{name}: {records[0]}")
        if records:
            advice = "Keep one record there, with a policy, such as: v=DMARC1; p=none"
            return fail("DMARC", f"{name} does not hold exactly one policy.", advice)
    advice = f"Add a TXT record to _dmarc.{domain}, such as: v=DMARC1; p=none"
    return fail("DMARC", f"{domain} has no DMARC record, so its mail may count as spam.", advice)


def _has_address(resolver: Resolver, host: str) -> bool:
    return any(_records(resolver, host, kind) for kind in ("A", "AAAA"))


def _texts(resolver: Resolver, name: str) -> list[str]:
    joined = (b"".join(record.strings) for record in _records(resolver, name, "TXT"))
    return ["".join(filter(str.isprintable, text.decode(errors="replace"))) for text in joined]


def _records(resolver: Resolver, name: str, kind: str) -> list[Any]:
    try:
        return list(resolver.resolve(f"{name}.", kind, lifetime=_SECONDS))
    except (NXDOMAIN, NoAnswer):
        return []
