"""Sending an outbox row: claim it, render it, hand it over, and only then mark it sent."""

import logging
import threading
from typing import Protocol

from service.mail.compose import compose
from service.mail.refusals import RelayDown, TryLater, Undeliverable
from service.play import outbox
from service.play.leases import trying
from service.play.post import gather
from service.play.site import Site
from service.store import OutboxRow

log = logging.getLogger(__name__)

# Threads that render side by side take turns at one interpreter, and so all finish last.
_ONE_AT_A_TIME = threading.Lock()


class Courier(Protocol):
    """A relay, or the mailroom."""

    def send(self, sender: str, recipient: str, message: bytes) -> None: ...


def deliver(site: Site, courier: Courier, *outbox_ids: int) -> None:
    """One after another. Should one of them be slow, the sweep finds other senders for the rest."""
    for outbox_id in outbox_ids or [None]:
        if mail := outbox.claim(site, outbox_id):
            _send(site, courier, mail)


def _send(site: Site, courier: Courier, mail: OutboxRow) -> None:
    with trying(site, OutboxRow, mail.id):
        with _ONE_AT_A_TIME:
            message = compose(gather(site, mail), site.config)
        try:
            courier.send(site.config.address, mail.address, message)
        except RelayDown as refusal:
            log.warning("The outbox pauses: %s", refusal)
            outbox.relay_is_down(site, mail, str(refusal))
        except TryLater as refusal:
            outbox.deferred(site, mail, str(refusal))
        except Undeliverable as refusal:
            outbox.failed(site, mail, str(refusal), bad_address=refusal.bad_address)
        else:
            outbox.sent(site, mail)
