"""Where somebody's mail and posts went. It tells no move, which might be sealed."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from sqlalchemy import or_
from sqlmodel import Session, col, func, select

from service.admin.personal_data import (
    every_channel,
    mails_to,
    personal_data,
    requests_of,
    sender_of,
)
from service.admin.server_words import without_tokens
from service.inbox.rulings import MailReader
from service.messages import notices, refusals
from service.players.lookup import find_player
from service.runtime.site import Site
from service.store import Alias, Channel, Delivery, InboxRow, OutboxRow, Player, Seat, Way

LATEST_ITEMS = 50
# No index leads from a player to their replies, so a page looks through only so many.
SEARCHED_ROWS = 20_000


@dataclass(frozen=True)
class LogItem:
    """`state` is a mail's `Delivery`. That of a reply is `unruled`, `set aside`, `noted`, `moved`,
    `refused`, `ignored`, `confirm` or `carried out`, and `rulings` says more.
    `reasons` is the part of that which hints at no move.
    """

    item: str
    at: datetime
    kind: str
    match_id: str | None
    state: str
    until: datetime | None = None
    error: str | None = None
    rulings: Sequence[str] = ()
    reasons: Sequence[str] = ()
    other_sender: str | None = None
    # For a post, such as `push` or `discord`.
    channel: str | None = None

    @property
    def outcome(self) -> str:
        state = "waiting for a worker" if self.state == "unruled" else self.state
        return (
            (", ".join(self.rulings) or state)
            + (f" until {self.until:%Y-%m-%d %H:%M}" if self.until else "")
            + (f": {self.error}" if self.error else "")
            + (f" (from {self.other_sender})" if self.other_sender else "")
        )


@dataclass(frozen=True)
class LatestMail:
    """The latest item is first. Replies from before `searched_from` were not looked for."""

    player: Player | None
    has_seats: bool
    items: Sequence[LogItem]
    has_more: bool
    searched_from: datetime | None


def delivery_log(site: Site, address: str, read: MailReader) -> tuple[Player | None, list[LogItem]]:
    with site.store.read() as session:
        person = personal_data(session, address)
        replies = [row for row in requests_of(session, person, read) if row.way == Way.MAIL]
        items = [_reply(row, person.addresses, read) for row in replies]
        items += (_mail(session, row) for row in mails_to(session, person))
    return person.player, _in_order(items)


def latest_mail(site: Site, address: str, read: MailReader) -> LatestMail:
    """The end of the log, without reading all of it. A second address finds its player."""
    with site.store.read() as session:
        owner = select(Player).join(Alias).where(Alias.address == address)
        player = find_player(session, address) or session.exec(owner).first()
        addresses = _addresses_of(session, player) if player else [address]
        floor = (session.exec(select(func.max(InboxRow.id))).one() or 0) - SEARCHED_ROWS
        replies = islice(_replies(session, player, addresses, floor, read), LATEST_ITEMS + 1)
        items = [_reply(row, addresses, read) for row in replies][::-1]
        channels = every_channel(session, [player] if player else [])
        theirs = col(OutboxRow.address).in_([addresses[0], *(each.address for each in channels)])
        mails = select(OutboxRow).where(theirs).order_by(col(OutboxRow.id).desc())
        latest_mails = session.exec(mails.limit(LATEST_ITEMS + 1)).all()
        items += (_mail(session, row) for row in reversed(latest_mails))
        unsearched = select(InboxRow.received_at).where(InboxRow.id <= floor)
        searched_from = session.exec(unsearched.order_by(col(InboxRow.id).desc()).limit(1)).first()
        seat = (
            player
            and session.exec(select(Seat.id).where(Seat.player_id == player.id).limit(1)).first()
        )
    latest = _in_order(items)[::-1][:LATEST_ITEMS]
    return LatestMail(player, bool(seat), latest, len(items) > len(latest), searched_from)


def _addresses_of(session: Session, player: Player) -> list[str]:
    aliases = session.exec(select(Alias.address).where(Alias.player_id == player.id))
    return [player.address or "", *aliases]


def _replies(
    session: Session, player: Player | None, addresses: Sequence[str], floor: int, read: MailReader
) -> Iterator[InboxRow]:
    """The latest first: those that were put down to the player, and nobody's that bear the From."""
    whose = col(InboxRow.player_id)
    mails = select(InboxRow.id, whose, InboxRow.raw).where(
        InboxRow.id > floor,
        InboxRow.way == Way.MAIL,
        or_(whose.is_(None), whose == (player and player.id)),
    )
    hints = [f"{address.partition('@')[0]}@".encode() for address in addresses]
    latest_first = mails.order_by(col(InboxRow.id).desc()).execution_options(yield_per=100)
    with closing(session.exec(latest_first)) as rows:
        for row_id, player_id, raw in rows:
            if player_id or any(hint in (raw or b"").lower() for hint in hints):
                row = session.get_one(InboxRow, row_id)
                if player_id or sender_of(row, read) in addresses:
                    yield row


def _in_order(items: Sequence[LogItem]) -> list[LogItem]:
    """A reply and its answer can share a moment, so the replies must be given first."""
    return sorted(items, key=lambda item: item.at)


def _mail(session: Session, row: OutboxRow) -> LogItem:
    return LogItem(
        f"outbox:{row.id}",
        row.created_at,
        row.kind,
        row.match_id,
        row.delivery,
        until=row.due_at if row.delivery == Delivery.DEFERRED else None,
        error=row.error and without_tokens(row.error),
        channel=session.get_one(Channel, row.channel_id).kind if row.channel_id else None,
    )


def _reply(row: InboxRow, addresses: Sequence[str], read: MailReader) -> LogItem:
    kind, told = "reply", []
    if row.notices is None:
        state = "set aside" if row.set_aside_at else "unruled"
    elif row.raw and read(row.raw, row.null_sender).bounce_cause:
        kind, state = "bounce", "noted"
    else:
        told = list(notices.from_json(row.notices))
        telling = (notices.Refused, notices.Moved, notices.Ignored, notices.Confirm)
        state = next((each.kind for each in telling if notices.first(each, told)), "carried out")
    sender = sender_of(row, read)
    return LogItem(
        f"inbox:{row.id}",
        row.received_at,
        kind,
        row.match_id,
        state,
        rulings=list(dict.fromkeys(map(_in_brief, told))),
        reasons=list(filter(None, map(_reason, told))),
        other_sender=None if sender in addresses else sender,
    )


def _in_brief(notice: notices.Notice) -> str:
    match notice:
        case notices.Confirm(verb=verb):
            return f"asked to confirm: {verb}"
        case notices.Ignored(why=why) | notices.Refused(rule=why) | notices.TriedInVain(rule=why):
            return f"{notice.kind}: {why}"
    return notice.kind


def _reason(notice: notices.Notice) -> str | None:
    match notice:
        case notices.Confirm(verb=why) | notices.Ignored(why=why):
            return why
        case notices.Refused(rule=rule) if rule in refusals.ABOUT_TIMING:
            return rule
    return None
