"""What the processes of one site share."""

from datetime import datetime

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from service.store.columns import moment, row_id


class Fact(SQLModel, table=True):
    """A named value, such as the signing key."""

    name: str = Field(primary_key=True)
    value: str


class Pulse(SQLModel, table=True):
    """When a part of the service was last known to work. The sweep's row counts the downtime."""

    part: str = Field(primary_key=True)
    at: datetime = moment()
    downtime: float = 0


class Pause(SQLModel, table=True):
    """Why no mail goes out for now. There is at most one row."""

    id: int = Field(default=1, primary_key=True, sa_column_kwargs={"autoincrement": False})
    since: datetime = moment()
    until: datetime = moment()
    reason: str


class Tally(SQLModel, table=True):
    """One use of something that is rationed."""

    __table_args__ = (Index("ix_tally_key", "key", "expires_at"),)

    id: int = row_id()
    key: str
    expires_at: datetime = moment(index=True)


class Pigeonhole(SQLModel, table=True):
    """A mail that was delivered to the mailroom, for want of a relay."""

    id: int = row_id()
    address: str = Field(index=True)
    at: datetime = moment()
    raw: bytes
