"""Where somebody's mail went, in both directions. It tells no move, which might be sealed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from service.admin.personal_data import mails_to, personal_data, requests_of, sender_of
from service.inbox.rulings import MailReader
from service.messages import notices
from service.runtime.site import Site
from service.store import Delivery, InboxRow, OutboxRow, Player, Way


@dataclass(frozen=True)
class LogItem:
    item: str
    at: datetime
    kind: str
    match_id: str | None
    outcome: str


def delivery_log(site: Site, address: str, read: MailReader) -> tuple[Player | None, list[LogItem]]:
    with site.store.read() as session:
        person = personal_data(session, address)
        replies = [row for row in requests_of(session, person, read) if row.way == Way.MAIL]
        items = [_reply(row, person.addresses, read) for row in replies]
        items += map(_mail, mails_to(session, person))
    # A reply and its answer can share a moment, and the sort keeps them in that order.
    return person.player, sorted(items, key=lambda item: item.at)


def _mail(row: OutboxRow) -> LogItem:
    outcome = str(row.delivery)
    if row.delivery == Delivery.DEFERRED and row.due_at:
        outcome += f" until {row.due_at:%Y-%m-%d %H:%M}"
    if row.error:
        outcome += f": {row.error}"
    return LogItem(f"outbox:{row.id}", row.created_at, row.kind, row.match_id, outcome)


def _reply(row: InboxRow, addresses: Sequence[str], read: MailReader) -> LogItem:
    kind = "reply"
    if row.notices is None:
        outcome = "set aside" if row.set_aside_at else "waiting for a worker"
    elif row.raw and read(row.raw, row.null_sender).bounce_cause:
        kind, outcome = "bounce", "noted"
    else:
        told = map(_in_brief, notices.from_json(row.notices))
        outcome = ", ".join(dict.fromkeys(told)) or "carried out"
    if (sender := sender_of(row, read)) and sender not in addresses:
        outcome += f" (from {sender})"
    return LogItem(f"inbox:{row.id}", row.received_at, kind, row.match_id, outcome)


def _in_brief(notice: notices.Notice) -> str:
    match notice:
        case notices.Confirm(verb=verb):
            return f"asked to confirm: {verb}"
        case notices.Ignored(why=why) | notices.Refused(rule=why) | notices.TriedInVain(rule=why):
            return f"{notice.kind}: {why}"
    return notice.kind
