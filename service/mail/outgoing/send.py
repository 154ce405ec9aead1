"""Sending an outbox row: claim it, render it, hand it over, and only then mark it sent."""

import logging
import threading
from datetime import timedelta
from typing import Protocol

from service.mail.outgoing.compose import compose
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.outbox import queue as outbox
from service.runtime.retries import retried_on_failure
from service.runtime.site import Job, Site
from service.store import OutboxRow
from service.views.mail import mail_view

log = logging.getLogger(__name__)

# A worker that is asked to stop finishes its job, and has time for one slow mail only.
_LONGEST_RUN = timedelta(seconds=1)
# Threads that render side by side take turns at one interpreter, and so all finish last.
_ONE_AT_A_TIME = threading.Lock()


class Courier(Protocol):
    """A relay, or the mailroom."""

    def send(self, sender: str, recipient: str, message: bytes) -> None: ...


def deliver(site: Site, courier: Courier, *outbox_ids: int) -> None:
    """One after another for as long as the relay is quick, and after that each in a job of its own.

    While one mail hangs, the sweep finds other senders for the rest.
    """
    enough = site.now() + _LONGEST_RUN
    for outbox_id in outbox_ids or [None]:
        if outbox_id and site.now() > enough:
            site.wake(Job.DELIVER, outbox_id)
        elif mail := outbox.claim(site, outbox_id):
            _send(site, courier, mail)


def _send(site: Site, courier: Courier, mail: OutboxRow) -> None:
    with retried_on_failure(site, OutboxRow, mail.id):
        with _ONE_AT_A_TIME:
            message = compose(mail_view(site, mail), site.config)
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
