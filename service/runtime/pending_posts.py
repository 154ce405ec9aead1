"""What a transaction will post to push subscriptions and chat hooks, until it is outbox rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, select

from service.messages.notices import Notice
from service.runtime.pending_mail import MailContent
from service.runtime.quick_play import held_in_quick_play
from service.runtime.tokens import new_nonce
from service.store import Channel, Fixture, MailKind, MatchRow, Player, Seat

IS_OPEN = col(Channel.url).is_not(None)

_OF_CLUB = (
    select(Channel)
    .join(Fixture, col(Fixture.club_id) == Channel.club_id)
    .where(col(Fixture.match_id) == bindparam("match"), IS_OPEN)
)


def channels_of(session: Session, player: Player) -> Sequence[Channel]:
    """Their own that are open, the oldest first."""
    if not player.has_channels:
        return ()
    own = Channel.player_id == player.id, col(Channel.club_id).is_(None)
    return session.exec(select(Channel).where(*own, IS_OPEN).order_by(col(Channel.id))).all()


def channels_at(session: Session, seat: Seat) -> list[Channel]:
    own = channels_of(session, seat.player) if seat.player else ()
    return [each for each in own if each.serves(seat.nonce)]


@dataclass
class PendingPost:
    """A seat's turn, a reminder of it, its result, or a notice about a take-back."""

    # Held here, or the session would forget the row and load it again.
    match: MatchRow
    seat: Seat
    kind: MailKind
    notices: Sequence[Notice]

    def channels(self, session: Session) -> list[Channel]:
        """The club's comes first, so that a member who has the same hook does not double it."""
        if self.kind == MailKind.NOTICE:  # which is no business of the club's
            return channels_at(session, self.seat)
        # A later step of the same transaction may have answered the prompt.
        if self.kind != MailKind.RESULT and not self.seat.waits_for_player:
            return []
        match = self.match
        found = session.exec(_OF_CLUB, params={"match": match.id}).all() if match.watcher else ()
        return [*found, *channels_at(session, self.seat)]

    def topic(self, channel: Channel) -> tuple[object, ...]:
        """The same for two posts that would say the same in one place."""
        is_for_all = self.kind in (MailKind.RESULT, MailKind.NOTICE) and not channel.is_push
        return channel.url, self.kind, self.match.id if is_for_all else self.seat.id

    def columns(self, channel: Channel, now: datetime) -> dict[str, Any]:
        """The values for its outbox row."""
        return {
            "nonce": new_nonce(),
            "kind": self.kind,
            "player_id": channel.player_id,
            "address": channel.address,
            "channel_id": channel.id,
            "match_id": self.match.id,
            "seat_id": self.seat.id,
            "entry": self.match.last_entry,
            "prompt": self.seat.awaited,
            "content": MailContent(list(self.notices)).to_json(),
            "created_at": now,
            "due_at": now,
        } | held_in_quick_play(self.kind, self.seat, now)
