"""The host's commands to the workers."""

from datetime import datetime

from service.play.site import Job
from service.play.work import Work
from service.store import InboxRow, Way


class CannotDo(Exception):
    """The message tells the host why, and what to do instead."""


def order(work: Work, verb: str, match_id: str, seat_id: int | None = None) -> InboxRow:
    """Leave a service verb in the inbox. The row has its id once the transaction has committed."""
    row = service_row(work.now, verb, match_id, seat_id)
    work.session.add(row)
    work.wake(Job.RULE, row)
    return row


def service_row(
    now: datetime, verb: str, match_id: str, seat_id: int | None, prompt: str | None = None
) -> InboxRow:
    return InboxRow(
        way=Way.SERVICE,
        received_at=now,
        due_at=now,
        match_id=match_id,
        seat_id=seat_id,
        prompt=prompt,
        verb=verb,
    )
