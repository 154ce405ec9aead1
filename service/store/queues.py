"""Pending work. A row waits for as long as its `due_at` is set."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, false
from sqlmodel import Field, Relationship, SQLModel, col

from service.store.columns import ROW_ID, json, moment, one_of, pending, references, row_id, row_of
from service.store.players import Player


class Way(StrEnum):
    MAIL = "mail"
    LINK = "link"  # a seat's page or the API, or a link in a mail
    ACCOUNT = "account"  # a signed-in player
    SERVICE = "service"  # sent from another match, or given by the host or the outbox


class MailKind(StrEnum):
    """In rising order of weight: a mail that is two of these goes out as the later."""

    NOTICE = "notice"
    DIGEST = "digest"
    REMINDER = "reminder"
    RECEIPT = "receipt"
    REFUSAL = "refusal"
    INVITATION = "invitation"
    REVEAL = "reveal"
    TURN = "turn"
    RESULT = "result"


class Delivery(StrEnum):
    WAITING = "waiting"
    SENDING = "sending"
    DEFERRED = "deferred"
    SENT = "sent"
    FAILED = "failed"
    DROPPED = "dropped"
    SET_ASIDE = "set aside"


class InboxRow(SQLModel, table=True):
    """A mail (`raw`) or a command (`verb` and `text`), stored before it was acknowledged."""

    __tablename__ = "inbox"
    __table_args__ = (
        pending("inbox", "due_at"),
        pending("inbox", "seat_id"),
        pending("inbox", "set_aside_at", marked_by="set_aside_at"),
        pending("inbox", "received_at", marked_by="raw"),
        references("inbox", "match_id"),
        references("inbox", "seat_id", "due_at"),
        references("inbox", "player_id"),
        references("inbox", "answers_id"),
    )

    id: int = row_id()
    # The same for every delivery of one mail or request.
    fingerprint: str | None = Field(default=None, unique=True)
    way: Way = one_of(Way)
    received_at: datetime = moment()
    match_id: str | None = Field(default=None, foreign_key="match.id")
    seat_id: int | None = row_of("seat", default=None)
    player_id: int | None = row_of("player", default=None)
    member_id: int | None = None
    answers_id: int | None = row_of("outbox", default=None)
    prompt: str | None = None
    raw: bytes | None = None
    null_sender: bool = False
    # From a page that keeps itself current.
    is_live: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    verb: str | None = None
    # Of a mail: the nonce that it answers, if no outbox row has it.
    text: str = ""
    due_at: datetime | None = moment(default=None)
    tries: int = 0
    set_aside_at: datetime | None = moment(default=None)
    error: str | None = None
    # The answer, as `Notice.to_json` gives it. `None` until the row is ruled on.
    notices: list[dict[str, Any]] | None = json(default=None, sa_column_kwargs={"name": "remarks"})


class OutboxRow(SQLModel, table=True):
    """A mail as data, rendered when it is sent. It is kept, since replies name it by `nonce`.

    With a `channel_id` it is a post to that channel, and its player is the channel's.
    """

    __tablename__ = "outbox"
    __table_args__ = (
        pending("outbox", "due_at"),
        pending("outbox", "player_id", "id"),
        pending("outbox", "set_aside_at", marked_by="set_aside_at"),
        references("outbox", "match_id"),
        references("outbox", "seat_id"),
        Index("ix_outbox_player_id_due_at", "player_id", "due_at"),
    )

    id: int = row_id()
    nonce: str = Field(unique=True)
    kind: MailKind = one_of(MailKind)
    player_id: int = row_of("player")
    player: Player = Relationship(sa_relationship_kwargs={"viewonly": True})
    address: str = Field(index=True)
    channel_id: int | None = Field(default=None, sa_type=ROW_ID)
    match_id: str | None = Field(default=None, foreign_key="match.id")
    seat_id: int | None = row_of("seat", default=None)
    # The last log entry that the mail knows of, and the prompt that it shows.
    entry: int = 0
    prompt: str | None = None
    # See `MailContent`.
    content: dict[str, Any] = json()
    created_at: datetime = moment()
    confirmed_at: datetime | None = moment(default=None)
    delivery: Delivery = one_of(Delivery, default=Delivery.WAITING)
    due_at: datetime | None = moment(default=None)
    tries: int = 0
    deferrals: int = 0
    tried_at: datetime | None = moment(default=None)
    set_aside_at: datetime | None = moment(default=None)
    error: str | None = None


IS_MAIL = col(OutboxRow.channel_id).is_(None)
IS_POST = col(OutboxRow.channel_id).is_not(None)
