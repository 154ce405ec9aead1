"""Learns by two real mails whether plus addresses, Reply-To and Message-ID get through."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass

from service.mail.addressing import reply_address
from service.mail.incoming.imap_folder import Declined, Folder
from service.mail.outgoing.relay import Relay
from service.mail.outgoing.smtp_errors import TryLater, Undeliverable
from service.mail.probe import Kept, is_probe_mail, kept_in, probe_mail
from service.mail.server_url import ServerUrl
from service.runtime.site import Config, real_time
from service.runtime.tokens import new_nonce

LOOK_AGAIN_SECONDS = 1.0
# The mail to the plus address is sent first, so it is seldom much later than the other.
PLUS_GRACE_SECONDS = 20.0
_LARGEST_PROBE = 200_000


@dataclass(frozen=True)
class Lesson:
    plus_arrives: bool
    kept: Kept
    is_junk: bool


class _Lookout:
    """Finds the probes among the mail that comes to one folder from now on."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.uids: list[int] = []
        self._last_uid = folder.next_uid - 1

    def arrivals(self, tokens: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
        self.folder.poll()
        for mail in self.folder.mail_infos(self.folder.uids_after(self._last_uid)):
            self._last_uid = mail.uid
            raw = self.folder.peek(mail.uid) if mail.size <= _LARGEST_PROBE else b""
            if token := next((each for each in tokens if each.encode() in raw.lower()), None):
                self.uids.append(mail.uid)
                yield token, raw

    def tidy(self, done_folder: str | None) -> None:
        if self.uids:
            self.folder.mark_seen(self.uids)
            if done_folder:
                with suppress(Declined):
                    self.folder.move(self.uids, self.folder.make_done_folder(done_folder))


def round_trip(
    address: str, relay: Relay, mailbox: ServerUrl, done_folder: str | None, seconds: float
) -> Lesson | None:
    """`None` if not even the mail to the plain address comes back."""
    config = Config(address=address)
    plus, plain = (new_nonce() + new_nonce() for _ in range(2))
    with ExitStack() as opened:
        inbox = opened.enter_context(closing(Folder(mailbox)))
        junk = [
            opened.enter_context(closing(Folder(mailbox, name=n))) for n in inbox.junk_folders()
        ]
        lookouts = [_Lookout(folder) for folder in (inbox, *junk)]
        plus_arrives = None
        try:
            to = reply_address(config, plus)
            relay.send(address, to, probe_mail(config, plus, to, real_time()))
        except (TryLater, Undeliverable):
            plus_arrives = False
        relay.send(address, address, probe_mail(config, plain, address, real_time()))

        landed: tuple[Kept, bool] | None = None
        give_up = time.monotonic() + seconds
        while True:
            for lookout in lookouts:
                for token, raw in lookout.arrivals((plus, plain)):
                    if token == plus:
                        plus_arrives = is_probe_mail(raw, plus)
                    elif is_probe_mail(raw, plain):
                        landed = kept_in(raw, plain), lookout.folder is not inbox
                        give_up = min(give_up, time.monotonic() + PLUS_GRACE_SECONDS)
            if (landed and plus_arrives is not None) or time.monotonic() >= give_up:
                break
            time.sleep(LOOK_AGAIN_SECONDS)
        for lookout in lookouts:
            lookout.tidy(done_folder)
    return Lesson(bool(plus_arrives), *landed) if landed else None
