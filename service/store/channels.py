"""Where notices go besides a mailbox."""

from datetime import datetime
from enum import StrEnum

from sqlmodel import Field, SQLModel

from service.store.columns import json, moment, one_of, row_id, row_of


class ChannelKind(StrEnum):
    PUSH = "push"
    DISCORD = "discord"
    SLACK = "slack"
    NTFY = "ntfy"


class Channel(SQLModel, table=True):
    """A browser's push subscription, or a chat hook. A closed one keeps its row for the log."""

    id: int = row_id()
    kind: ChannelKind = one_of(ChannelKind)
    # Whose it is. For a club's hook, the organiser who set it.
    player_id: int = row_of("player", index=True)
    club_id: str | None = Field(default=None, foreign_key="club.id", index=True)
    # If set, it serves that one seat, and ends with that seat's link.
    seat_nonce: str | None = None
    # Both are secrets, and are erased when it is closed. Only a push subscription has keys.
    url: str | None = None
    keys: dict[str, str] | None = json(default=None)
    created_at: datetime = moment()

    @property
    def is_push(self) -> bool:
        return self.kind == ChannelKind.PUSH

    @property
    def address(self) -> str:
        """What its outbox rows hold in place of a mail address."""
        return f"channel:{self.id}"

    def serves(self, seat_nonce: str | None) -> bool:
        return self.seat_nonce in (None, seat_nonce)

    def close(self) -> None:
        self.url = self.keys = self.seat_nonce = None
