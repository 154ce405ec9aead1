"""One transaction, with the mail and posts that it sends and the workers that it then wakes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import Any

from sqlalchemy import insert
from sqlmodel import Session, col

from service.messages.notices import Notice
from service.runtime.downtime import total_downtime
from service.runtime.pending_mail import MailContent, PendingMail, Share
from service.runtime.pending_posts import PendingPost
from service.runtime.site import Job, Site
from service.store import InboxRow, MailKind, OutboxRow, Player, Seat, Way

QueuedRow = InboxRow | OutboxRow | Seat

_JOB_FOR = {InboxRow: Job.RULE, OutboxRow: Job.DELIVER, Seat: Job.ALARM}
_ADD_TO_OUTBOX = insert(OutboxRow).returning(col(OutboxRow.id))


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
        self._to_wake: dict[Job, list[int]] = {job: [] for job in (*_JOB_FOR.values(), Job.POST)}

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
        self.session.flush()  # for its id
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

    def wake(self, job: Job, row_id: int) -> None:
        """The worker is woken only after the commit."""
        self._to_wake[job].append(row_id)

    def wake_for(self, row: QueuedRow) -> None:
        is_post = isinstance(row, OutboxRow) and row.channel_id
        self.wake(Job.POST if is_post else _JOB_FOR[type(row)], row.id)

    def _write_outbox(self) -> None:
        # Posts first, since a turn mail notes the pushes that may go in its place.
        outgoing = [*self._posts_to_send(), *self._mail_to_send()]
        self.session.flush()  # the rows that these refer to
        for columns in outgoing:
            row_id = self.session.connection().execute(_ADD_TO_OUTBOX, columns).scalar_one()
            if columns["due_at"] <= self.now:
                self.wake(Job.POST if "channel_id" in columns else Job.DELIVER, row_id)

    def _posts_to_send(self) -> Iterator[dict[str, Any]]:
        topics = set()
        for post in self._posts:
            for channel in post.channels(self.session):
                if (topic := post.topic(channel)) in topics:
                    continue
                topics.add(topic)
                columns, mail = post.columns(channel, self.now), self._mail.get(channel.player_id)
                pushes_a_turn = channel.is_push and post.kind == MailKind.TURN
                if pushes_a_turn and mail and mail.player.push_only:
                    mail.content.pushes.append(columns["nonce"])
                yield columns

    def _mail_to_send(self) -> Iterator[dict[str, Any]]:
        # Turns first: somebody is waiting for a turn, and nobody for a receipt.
        for mail in sorted(self._mail.values(), key=lambda mail: mail.kind != MailKind.TURN):
            if mail.player.address and (mail.player.takes_mail or mail.content.insists):
                prompt = self.prompts.get(mail.seat.id) if mail.seat else None
                mail.content.share = mail.share(self.shares.get(mail.player.id))
                yield mail.columns(self.now, prompt)

    def _wake_workers(self) -> None:
        for job, row_ids in self._to_wake.items():
            if job == Job.POST and row_ids:
                self.site.wake(job)
            elif job == Job.DELIVER and row_ids:
                # A task costs a good part of what a mail does, so the mails share one.
                self.site.wake(job, *row_ids)
            else:
                for row_id in row_ids:
                    self.site.wake(job, row_id)


def service_row(now: datetime, verb: str, **columns: Any) -> InboxRow:
    """Like every inbox row, it is stored with its first try counted."""
    return InboxRow(way=Way.SERVICE, received_at=now, due_at=now, tries=1, verb=verb, **columns)


@contextmanager
def transaction(site: Site, *, durable: bool = True) -> Iterator[Transaction]:
    with site.store.write(durable=durable) as session:
        tx = Transaction(site, session)
        yield tx
        tx._write_outbox()
    tx._wake_workers()
