"""One transaction, with the mail that it owes and the workers to wake once it has committed."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from engine import Json
from service.runtime.downtime import Uptime, read_uptime
from service.runtime.pending_mail import MailContent, PendingMail
from service.runtime.site import Job, Site
from service.runtime.tokens import new_nonce
from service.store import InboxRow, MailKind, OutboxRow, Player, Seat, Session, Way

if TYPE_CHECKING:
    from service.matches.locked import LockedMatch

Waiting = InboxRow | OutboxRow | Seat | int
"""A row, which may not have its id yet, or the id of one."""


class Transaction:
    def __init__(self, site: Site, session: Session) -> None:
        self.site = site
        self.session = session
        self.now = site.now()
        self._owed: dict[int, PendingMail] = {}
        self._wakes: list[tuple[Job, Waiting]] = []

    @cached_property
    def uptime(self) -> Uptime:
        return read_uptime(self.session, self.site.config, self.now)

    def owe(
        self,
        player: Player,
        kind: MailKind,
        *remarks: Json,
        about: "tuple[LockedMatch, Seat] | None" = None,
    ) -> MailContent:
        """However often this is called, a player gets one mail."""
        owed = self._owed.setdefault(player.id, PendingMail(player))
        owed.add(kind, about)
        owed.content.remarks += remarks
        return owed.content

    def owes(self, player: Player) -> bool:
        return player.id in self._owed

    def pass_on(self, seat: Seat, verb: str, text: str = "") -> None:
        """Leave a command for a seat of another match, so that no transaction locks two."""
        self.order(verb, match_id=seat.match_id, seat_id=seat.id, text=text)

    def order(self, verb: str, **columns: Any) -> InboxRow:
        """Leave a service verb in the inbox. The row has its id once this has committed."""
        row = service_row(self.now, verb, **columns)
        self.session.add(row)
        self.wake(Job.RULE, row)
        return row

    def wake(self, job: Job, row: Waiting) -> None:
        self._wakes.append((job, row))

    def _post(self, owed: PendingMail) -> None:
        player, kind, nonce = owed.player, owed.kind, new_nonce()
        if player.address is None or not (player.takes_mail or owed.content.insists):
            if owed.about and kind == MailKind.TURN:  # `stop` came in the same mail as a move
                table, seat = owed.about
                table.ask(seat)
            return
        about = {}
        if owed.about:
            table, seat = owed.about
            about = table.stamp(seat, kind, nonce, owed.content)
        row_id = self.session.insert_new(
            OutboxRow,
            nonce=nonce,
            kind=kind,
            player_id=player.id,
            address=player.address,
            content={name: value for name, value in vars(owed.content).items() if value},
            created_at=self.now,
            due_at=self.now,
            **about,
        )
        assert row_id
        self.wake(Job.DELIVER, row_id)


def service_row(now: datetime, verb: str, **columns: Any) -> InboxRow:
    """Like every inbox row, it is stored with its first try counted."""
    return InboxRow(way=Way.SERVICE, received_at=now, due_at=now, tries=1, verb=verb, **columns)


@contextmanager
def transaction(site: Site, *, durable: bool = True) -> Iterator[Transaction]:
    with site.store.write(durable=durable) as session:
        tx = Transaction(site, session)
        yield tx
        # Turns first: somebody is waiting for a turn, and nobody for a receipt.
        for owed in sorted(tx._owed.values(), key=lambda owed: owed.kind != MailKind.TURN):
            tx._post(owed)
    wakes = [(job, row if isinstance(row, int) else row.id) for job, row in tx._wakes]
    if mails := [row_id for job, row_id in wakes if job == Job.DELIVER]:
        site.wake(Job.DELIVER, *mails)  # a task costs a good part of what a mail does
    for job, row_id in wakes:
        if job != Job.DELIVER:
            site.wake(job, row_id)
