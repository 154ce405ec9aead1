"""The way out for mail, the ways in, and one mail through both."""

import smtplib
import time
from collections.abc import Iterator
from contextlib import closing

from sqlmodel import col, func, select

from ghostpost import wiring
from ghostpost.doctor.advice import login_advice
from ghostpost.doctor.finding import Finding, fail, ok, skip
from ghostpost.settings import Endpoint, Settings
from service.admin.stuck import find_stuck
from service.mail.addressing import reply_address
from service.mail.incoming.imap_folder import Folder
from service.mail.incoming.imap_login import MailboxDown
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.mail.probe import Kept, is_probe_mail, kept_in, new_probe
from service.mail.server_url import ServerUrl
from service.runtime.downtime import LISTEN, MAILBOX, SWEEP, is_silent
from service.runtime.site import Config, Site
from service.store import Heartbeat, InboxRow

_SECONDS = 10
_LOOK_AGAIN_SECONDS = 0.2
_THIS_MACHINE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def check_listeners(settings: Settings, site: Site | None) -> Iterator[Finding]:
    if not (settings.smtp_in or settings.lmtp_in):
        yield skip("listener", "GHOSTPOST_SMTP_IN and GHOSTPOST_LMTP_IN are none.")
    for protocol, endpoint in (("SMTP", settings.smtp_in), ("LMTP", settings.lmtp_in)):
        if endpoint:
            yield _check_listener(protocol, endpoint, settings.address, site)


def _check_listener(protocol: str, endpoint: Endpoint, address: str, site: Site | None) -> Finding:
    speak = smtplib.LMTP if protocol == "LMTP" else smtplib.SMTP
    host = _THIS_MACHINE.get(endpoint.host, endpoint.host)
    try:
        with speak(host, endpoint.port, "localhost", timeout=_SECONDS) as listener:
            listener.ehlo_or_helo_if_needed()
            listener.mail("")
            code, _ = listener.rcpt(address)
    except OSError as error:
        if site and _listens_elsewhere(site):
            return ok("listener", f"`ghostpost listen` is alive, though not at {endpoint} here.")
        return fail(
            "listener",
            f"Nothing answers {protocol} at {endpoint}: {error.strerror or type(error).__name__}.",
            f"Run `ghostpost serve` or `ghostpost listen`, or set GHOSTPOST_{protocol}_IN=none.",
        )
    if code != 250:
        return fail(
            "listener",
            f"The server at {endpoint} refuses mail for {address} ({code}).",
            "Restart Ghostpost with these settings, or see whether another program has the port.",
        )
    return ok("listener", f"{protocol} at {endpoint} takes mail for {address}.")


def _listens_elsewhere(site: Site) -> bool:
    """Whether `ghostpost listen` runs where we cannot reach it, as in a container of its own."""
    with site.store.read() as session:
        heartbeat = session.get(Heartbeat, LISTEN)
    return heartbeat is not None and not is_silent(heartbeat.at, site.now())


def check_relay(settings: Settings) -> Finding:
    if not (server := settings.relay):
        return skip("relay", "No relay is set.")
    try:
        wiring.relay_for(settings, _SECONDS).check()
    except RelayDown as down:
        return fail("relay", str(down), _mend(server, "RELAY_URL", down))
    return ok("relay", f"{'Logged in' if server.user else 'Connected'} to {server}.")


def check_mailbox(settings: Settings) -> Finding:
    if not (server := settings.mailbox):
        return skip("mailbox", "No mailbox is set.")
    try:
        with closing(Folder(server)) as inbox:
            watched = ", ".join([inbox.name, *inbox.junk_folders()])
    except MailboxDown as down:
        return fail("mailbox", str(down), _mend(server, "IMAP_URL", down))
    return ok("mailbox", f"Logged in to {server}. Replies are looked for in {watched}.")


def _mend(server: ServerUrl, setting: str, error: Exception) -> str:
    advice = login_advice(error, by_oauth=bool(server.oauth_command))
    return f"{advice} Mend GHOSTPOST_{setting}, or run: ghostpost setup"


def check_round_trip(settings: Settings, site: Site, seconds: float) -> Finding:
    topic = "round trip"
    if not settings.relay_url:
        return fail(topic, "There is no relay to send through.", "Set GHOSTPOST_RELAY_URL.")
    if {SWEEP, MAILBOX} & find_stuck(site, most=1).silent.keys():
        return skip(topic, "No mail was sent, since the site would not take it in now.")
    token, mail = new_probe(site)
    with site.store.read() as session:
        before = session.exec(select(func.max(InboxRow.id))).one() or 0
    start = time.monotonic()
    try:
        with closing(wiring.relay_for(settings)) as relay:
            relay.send(settings.address, reply_address(site.config, token), mail)
    except (RelayDown, TryLater, Undeliverable) as refusal:
        return fail(topic, str(refusal), f"Let the relay send from and to {settings.address}.")
    while True:
        row, took = _arrival(site, before, token), time.monotonic() - start
        if row and row.notices is not None:
            if fault := _loses_replies(site.config, kept_in(row.raw or b"", token)):
                return fail(topic, *fault)
            return ok(topic, f"A mail went out, came back and was ruled on in {took:.1f} s.")
        if took >= seconds:
            break
        time.sleep(_LOOK_AGAIN_SECONDS)
    if row:
        return fail(topic, "The mail came back, but was not ruled on.", "See: ghostpost stuck")
    return fail(
        topic,
        f"The relay took the mail, but it did not come back within {seconds:g} s.",
        "Look in the spam folder or your mail server's log. If the address takes no plus part,"
        " set GHOSTPOST_PLUS_ADDRESSING=off.",
    )


def _loses_replies(config: Config, kept: Kept) -> tuple[str, str] | None:
    """What is wrong and what to do, if a reply to such a mail would carry no token."""
    if kept.reply_to or kept.message_id or kept.subject:
        return None
    if config.plus_addressing:
        changed, advice = "Reply-To and Message-ID", "Set GHOSTPOST_PLUS_ADDRESSING=off."
    elif config.relay_keeps_message_id:
        changed, advice = "Message-ID", "Set GHOSTPOST_RELAY_KEEPS_MESSAGE_ID=no."
    else:
        changed, advice = "Message-ID and Subject", "Use another relay, or plus addresses."
    return f"The relay rewrites {changed}, so no reply can be matched to its turn.", advice


def _arrival(site: Site, after: int, token: str) -> InboxRow | None:
    with site.store.read() as session:
        new = session.exec(select(InboxRow).where(col(InboxRow.id) > after)).all()
    return next((row for row in new if row.raw and is_probe_mail(row.raw, token)), None)
