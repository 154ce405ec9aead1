"""What the processes of one site share."""

from datetime import datetime

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from service.store.columns import moment, row_id


class SiteValue(SQLModel, table=True):
    """A named value, such as the signing key."""

    __tablename__ = "fact"

    name: str = Field(primary_key=True)
    value: str


class Heartbeat(SQLModel, table=True):
    """When a part of the service was last known to work. The sweep's row counts the downtime."""

    __tablename__ = "pulse"

    part: str = Field(primary_key=True)
    at: datetime = moment()
    downtime: float = 0


class OutboxPause(SQLModel, table=True):
    """Why no mail goes out for now. There is at most one row."""

    __tablename__ = "pause"

    id: int = Field(default=1, primary_key=True, sa_column_kwargs={"autoincrement": False})
    since: datetime = moment()
    until: datetime = moment()
    reason: str


class RateLimitUse(SQLModel, table=True):
    """One use of something that has a rate limit."""

    __tablename__ = "tally"
    __table_args__ = (Index("ix_tally_key", "key", "expires_at"),)

    id: int = row_id()
    key: str
    expires_at: datetime = moment(index=True)


class MailroomMail(SQLModel, table=True):
    """A mail that was delivered to the mailroom, since there is no relay."""

    __tablename__ = "pigeonhole"

    id: int = row_id()
    address: str = Field(index=True)
    at: datetime = moment()
    raw: bytes
