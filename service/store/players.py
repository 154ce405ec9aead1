"""People."""

from datetime import datetime

from sqlalchemy import false
from sqlmodel import Field, SQLModel

from service.store.columns import json, moment, pending, row_id, row_of

_MOVES_TO_KNOW_A_GAME = 3


class Player(SQLModel, table=True):
    """A person. One with no address plays by link or API alone."""

    __table_args__ = (pending("player", "digest_at", marked_by="digest_at"),)

    id: int = row_id()
    address: str | None = Field(default=None, unique=True)
    name: str
    language: str = "en"
    zone: str | None = None
    sleep: str | None = None
    receipts: bool = True
    digest_at: datetime | None = moment(default=None)
    away_until: datetime | None = moment(default=None)
    has_answered: bool = False
    stopped: bool = False
    bounced: bool = False
    # Reply addresses and sign-ins from before this moment no longer count.
    revoked_at: datetime | None = moment(default=None)
    shares_talk: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    # By game, and counted only until the player knows it.
    mailed_moves: dict[str, int] | None = json(default=None)
    # Guessed from a reply's Date header. It is suggested, and never applied.
    likely_zone: str | None = None
    # A digest of the latest reply's text.
    last_reply: str | None = None
    # Until they have chosen a name, each match calls them whatever its starter typed.
    chose_name: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    # Set with their first channel and never cleared. It spares everyone else a query a turn.
    has_channels: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    # A turn that a push has told of is not mailed.
    push_only: bool = Field(default=False, sa_column_kwargs={"server_default": false()})

    @property
    def takes_mail(self) -> bool:
        return self.address is not None and not (self.stopped or self.bounced)

    def knows(self, game: str) -> bool:
        """Whether they have shown that they can move by mail, so that mails can stop teaching."""
        return (self.mailed_moves or {}).get(game, 0) >= _MOVES_TO_KNOW_A_GAME

    def count_mailed_move(self, game: str) -> None:
        if not self.knows(game):
            counts = self.mailed_moves or {}
            self.mailed_moves = counts | {game: counts.get(game, 0) + 1}

    def is_away(self, now: datetime) -> bool:
        return self.away_until is not None and self.away_until > now

    def has_revoked(self, issued_at: datetime) -> bool:
        return self.revoked_at is not None and issued_at < self.revoked_at


class Alias(SQLModel, table=True):
    """Another address from which a player's replies count. No mail is sent to it."""

    player_id: int = row_of("player", primary_key=True)
    address: str = Field(primary_key=True)
