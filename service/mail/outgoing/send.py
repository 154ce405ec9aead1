"""Sending an outbox row: claim it, render it, hand it over, and only then mark it sent."""

from datetime import timedelta
from typing import Protocol

from service.mail.outgoing.compose import compose
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.outbox import queue as outbox
from service.runtime.retries import retried_on_failure
from service.runtime.site import Job, Site
from service.store import OutboxRow
from service.views.mail import mail_view

# A worker that is asked to stop finishes its job, and has time for one slow mail only.
_LONGEST_RUN = timedelta(seconds=1)


class Transport(Protocol):
    """A relay, or the mailroom."""

    def send(self, sender: str, recipient: str, message: bytes) -> None: ...


def deliver(site: Site, transport: Transport, *outbox_ids: int) -> None:
    """Sends the mails in order. Once that has taken a second, each of the rest gets its own job.

    While one mail hangs, the sweep finds other senders for the rest.
    """
    stop_at = site.now() + _LONGEST_RUN
    for outbox_id in outbox_ids or [None]:
        if outbox_id and site.now() > stop_at:
            site.wake(Job.DELIVER, outbox_id)
        elif mail := outbox.claim(site, outbox_id):
            _send(site, transport, mail)


def _send(site: Site, transport: Transport, mail: OutboxRow) -> None:
    with retried_on_failure(site, OutboxRow, mail.id):
        message = compose(mail_view(site, mail), site.config)
        try:
            transport.send(site.config.address, mail.address, message)
        except RelayDown as error:
            outbox.relay_is_down(site, mail, str(error))
        except TryLater as error:
            outbox.refused(site, mail, str(error))
        except Undeliverable as error:
            outbox.failed(site, mail, str(error), bad_address=error.bad_address)
        else:
            outbox.sent(site, mail)
