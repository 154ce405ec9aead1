"""People."""

from datetime import datetime

from sqlmodel import Field, SQLModel

from service.store.columns import moment, pending, row_id, row_of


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

    @property
    def takes_mail(self) -> bool:
        return self.address is not None and not (self.stopped or self.bounced)

    def is_away(self, now: datetime) -> bool:
        return self.away_until is not None and self.away_until > now

    def has_revoked(self, issued_at: datetime) -> bool:
        return self.revoked_at is not None and issued_at < self.revoked_at


class Alias(SQLModel, table=True):
    """Another address from which a player's replies count. No mail is sent to it."""

    player_id: int = row_of("player", primary_key=True)
    address: str = Field(primary_key=True)
