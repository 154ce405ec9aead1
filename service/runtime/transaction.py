"""One transaction, with the mail and posts that it sends and the workers that it then wakes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlmodel import Session

from service.messages.notices import Notice
from service.runtime.downtime import total_downtime
from service.runtime.pending_mail import MailContent, PendingMail, Share
from service.runtime.pending_posts import PendingPost
from service.runtime.site import Job, Site
from service.store import Delivery, InboxRow, MailKind, OutboxRow, Player, Seat, Way

QueuedRow = InboxRow | OutboxRow | Seat

JOB_FOR = {InboxRow: Job.RULE, OutboxRow: Job.DELIVER, Seat: Job.ALARM}


class Transaction:
    def __init__(self, site: Site, session: Session) -> None:
        self.site = site
        self.session = session
        self.now = site.now()
        # The key of each seat's open prompt, by the seat's id. A mail to the seat shows it.
        self.prompts: dict[int, str | None] = {}
        # By the id of the player who is mailed.
        self.shares: dict[int, Share] = {}
        self._mail: dict[int, PendingMail] = {}
        self._posts: list[PendingPost] = []
        self._has_posts_due = False
        self._to_wake: dict[Job, list[QueuedRow]] = {job: [] for job in JOB_FOR.values()}

    @cached_property
    def downtime(self) -> float:
        return total_downtime(self.session)

    def notify(
        self, player: Player, kind: MailKind, *notices: Notice, seat: Seat | None = None
    ) -> MailContent:
        """However often this is called, a player gets one mail."""
        mail = self._mail.setdefault(player.id, PendingMail(player))
        mail.add(kind, seat)
        mail.content.notices += [each for each in notices if each not in mail.content.notices]
        if seat and kind in (MailKind.REMINDER, MailKind.RESULT):
            self.post(seat, kind, *notices)
        return mail.content

    def post(self, seat: Seat, kind: MailKind, *notices: Notice) -> None:
        """Tell the seat's channels. For a reminder or a result, `notify` does so by itself."""
        self._posts.append(PendingPost(seat.match, seat, kind, notices))

    def has_mail_for(self, player: Player) -> bool:
        return player.id in self._mail

    def enqueue(self, verb: str, **columns: Any) -> InboxRow:
        """Leave a command of the service's own in the inbox."""
        row = service_row(self.now, verb, **columns)
        self.session.add(row)
        self.wake_for(row)
        return row

    def enqueue_at(self, moment: datetime, verb: str, **columns: Any) -> None:
        """Leave one for the sweep to find. It must name no seat, whose later rows would wait."""
        row = service_row(moment, verb, **columns)
        row.tries = 0
        self.session.add(row)

    def enqueue_for(self, seat: Seat, verb: str, text: str = "") -> None:
        """Leave a command for a seat of another match, so that no transaction locks two."""
        self.enqueue(verb, match_id=seat.match_id, seat_id=seat.id, text=text)

    def wake_for(self, row: QueuedRow) -> None:
        if isinstance(row, OutboxRow) and row.channel_id:
            self._has_posts_due = True
        else:
            self._to_wake[JOB_FOR[type(row)]].append(row)

    def _write_posts(self) -> None:
        topics = set()
        for post in self._posts:
            for channel in post.channels(self.session):
                if (topic := post.topic(channel)) in topics:
                    continue
                topics.add(topic)
                self._queue(row := post.to_row(channel, self.now))
                mail = self._mail.get(channel.player_id)
                if mail and mail.player.push_only and channel.is_push and row.kind == MailKind.TURN:
                    mail.content.pushes.append(row.nonce)

    def _write_mail(self) -> None:
        # Turns first: somebody is waiting for a turn, and nobody for a receipt.
        for mail in sorted(self._mail.values(), key=lambda mail: mail.kind != MailKind.TURN):
            if mail.player.address and (mail.player.takes_mail or mail.content.insists):
                prompt = self.prompts.get(mail.seat.id) if mail.seat else None
                mail.content.share = mail.share(self.shares.get(mail.player.id))
                self._queue(mail.to_row(self.now, prompt))

    def _queue(self, row: OutboxRow) -> None:
        self.session.add(row)
        if row.delivery == Delivery.WAITING:
            self.wake_for(row)

    def _wake_workers(self) -> None:
        for job, rows in self._to_wake.items():
            # A task costs a good part of what a mail does, so the mails share one.
            batches = [rows] if job == Job.DELIVER and rows else [[row] for row in rows]
            for batch in batches:
                self.site.wake(job, *(row.id for row in batch))
        if self._has_posts_due:
            self.site.wake(Job.POST)


def service_row(now: datetime, verb: str, **columns: Any) -> InboxRow:
    """Like every inbox row, it is stored with its first try counted."""
    return InboxRow(way=Way.SERVICE, received_at=now, due_at=now, tries=1, verb=verb, **columns)


@contextmanager
def transaction(site: Site, *, durable: bool = True) -> Iterator[Transaction]:
    with site.store.write(durable=durable) as session:
        tx = Transaction(site, session)
        yield tx
        tx._write_posts()
        tx._write_mail()
    tx._wake_workers()
