"""Clubs, their members and seasons, and the matches that they have seated."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, Relationship, SQLModel

from service.store.columns import json, moment, one_of, row_id, row_of
from service.store.players import Player


class Membership(StrEnum):
    HELD = "held"  # not to be mailed until the organiser has confirmed the club
    INVITED = "invited"
    JOINED = "joined"
    DECLINED = "declined"
    LEFT = "left"
    REMOVED = "removed"  # by an organiser, who alone can let them back in


class SeasonStatus(StrEnum):
    PLAYING = "playing"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class FixtureStatus(StrEnum):
    OPEN = "open"  # a challenge that has room
    RUNNING = "running"
    DONE = "done"
    VOID = "void"  # its match was shelved or cancelled, and counts for nothing


class Club(SQLModel, table=True):
    id: str = Field(primary_key=True)
    name: str
    join_nonce: str = Field(unique=True)
    created_at: datetime = moment()
    paused_until: datetime | None = moment(default=None)
    awaits_bulletin: bool = False

    def is_paused(self, now: datetime) -> bool:
        return self.paused_until is not None and self.paused_until > now


class Member(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("club_id", "player_id"),)

    id: int = row_id()
    club_id: str = Field(foreign_key="club.id")
    player_id: int = row_of("player", index=True)
    player: Player = Relationship(sa_relationship_kwargs={"lazy": "joined"})
    nonce: str = Field(unique=True)
    name: str
    membership: Membership = one_of(Membership)
    organises: bool = False
    plays: bool = True
    # The member whose matches this one takes over on joining.
    replaces: int | None = None

    @property
    def has_joined(self) -> bool:
        return self.membership == Membership.JOINED


class Season(SQLModel, table=True):
    id: str = Field(primary_key=True)
    club_id: str = Field(foreign_key="club.id", index=True)
    number: int
    status: SeasonStatus = one_of(SeasonStatus)
    rounds: int
    at_once: int
    # See `Terms`.
    terms: dict[str, Any] = json()
    # The ids of all the members who have had a place in it.
    entrants: list[int] = json()
    # The tables still to be seated, in order. Each is its round, and then its members' ids.
    waiting: list[list[int]] = json()


class Fixture(SQLModel, table=True):
    """One table of a season or, with no season, of a challenge."""

    id: int = row_id()
    club_id: str = Field(foreign_key="club.id", index=True)
    season_id: str | None = Field(default=None, foreign_key="season.id")
    round: int | None = None
    status: FixtureStatus = one_of(FixtureStatus)
    terms: dict[str, Any] = json()
    # Their ids, in seat order.
    members: list[int] = json()
    # `None` until a worker has started it.
    match_id: str | None = Field(default=None, foreign_key="match.id", unique=True)
    created_at: datetime = moment()
