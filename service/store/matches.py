"""Matches, their seats and their logs."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import false, true
from sqlmodel import Field, Relationship, SQLModel

from service.store.columns import json, moment, one_of, pending, row_id, row_of
from service.store.players import Player

MISSES_BEFORE_STAND_IN = 3


class Status(StrEnum):
    INVITING = "inviting"
    PLAYING = "playing"
    FINISHED = "finished"
    SHELVED = "shelved"
    CANCELLED = "cancelled"


class AtDeadline(StrEnum):
    STAND_IN = "stand-in"
    WAIT = "wait"
    FORFEIT = "forfeit"


class Standing(StrEnum):
    HELD = "held"  # not to be mailed until the starter has confirmed
    OPEN = "open"  # for whoever follows the shareable link
    INVITED = "invited"
    JOINED = "joined"
    DECLINED = "declined"
    LAPSED = "lapsed"
    WITHDRAWN = "withdrawn"  # taken off the table before the match began


class Deck(SQLModel, table=True):
    """A deck's text, stored once however many matches use it. Never changed."""

    digest: str = Field(primary_key=True)
    text: str


class DeckName(SQLModel, table=True):
    """The deck that the option `deck=NAME` gives to new matches."""

    __tablename__ = "deck_name"

    game: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    digest: str = Field(foreign_key="deck.digest")


class MatchRow(SQLModel, table=True):
    __tablename__ = "match"

    id: str = Field(primary_key=True)
    game: str
    rules: int
    options: dict[str, str] = json()
    deck: str | None = Field(default=None, foreign_key="deck.digest")
    deck_name: str | None = None
    seed: str
    seed_was_set: bool = False
    turn_seconds: int | None = None
    reserve_seconds: int | None = None
    allows_take_backs: bool = Field(default=True, sa_column_kwargs={"server_default": true()})
    at_deadline: AtDeadline = one_of(AtDeadline)
    status: Status = one_of(Status)
    ending: str | None = None
    rematch_id: str | None = None
    title: str | None = None
    round: int | None = None
    # A command of the service, which is left in the inbox whenever play stops.
    watcher: str | None = None
    # All clocks stand still until then.
    paused_until: datetime | None = moment(default=None)
    open_nonce: str | None = Field(default=None, unique=True)
    created_at: datetime = moment()
    changed_at: datetime = moment()
    last_entry: int = 0
    # Counts only what everyone may see, so that a page polling it learns of no changed seal.
    revision: int = 0
    # The last entry that changed the position, and 0 until the match begins.
    last_step: int = 0
    # A cache of that position, in the shape `snapshot_format`.
    snapshot: bytes | None = None
    snapshot_format: str | None = None
    # For each take-back, the log entry of the move and that of the take-back itself.
    take_backs: list[list[int]] | None = json(default=None)
    # While one is asked for: the match's revision at that moment, which names the request.
    take_back_request: int | None = None

    seats: list["Seat"] = Relationship(
        back_populates="match", sa_relationship_kwargs={"order_by": "Seat.id"}
    )

    @property
    def has_begun(self) -> bool:
        return self.last_step > 0

    @property
    def players(self) -> list["Seat"]:
        """The seats that play, or may yet, in seat order."""
        return [seat for seat in self.seats if seat.number is not None]

    @property
    def starter(self) -> "Seat":
        return next((seat for seat in self.seats if not seat.bot), self.seats[0])

    def seat(self, seat_id: int) -> "Seat":
        return next(seat for seat in self.seats if seat.id == seat_id)

    @property
    def turn_limit(self) -> timedelta | None:
        return None if self.turn_seconds is None else timedelta(seconds=self.turn_seconds)

    def taken_back(self, upto: int) -> list[range]:
        """The log entries that each take-back so far had made void, as of entry `upto`."""
        return [range(move, entry) for move, entry in self.take_backs or () if entry <= upto]


class Seat(SQLModel, table=True):
    """A place in a match. The first that is not a bot's is the starter's."""

    __table_args__ = (pending("seat", "due_at"),)

    id: int = row_id()
    match_id: str = Field(foreign_key="match.id", index=True)
    match: MatchRow = Relationship(back_populates="seats")
    player_id: int | None = row_of("player", default=None, index=True)
    player: Player | None = Relationship(sa_relationship_kwargs={"lazy": "joined"})
    nonce: str = Field(unique=True)
    # None for those who were left out when the match began, or were off the table before.
    number: int | None = None
    name: str
    bot: bool = False
    # How well a bot plays. With none it plays its best, as a stand-in does.
    level: str | None = None
    standing: Standing = one_of(Standing)
    # Taken by the shareable link, so it opens again if its taker leaves the lobby.
    was_open: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    resigned: bool = False
    won: bool = False
    # Once the match is over. The winners have place 1, and those who tie share a place.
    place: int | None = None
    # Who held it before, in order: their `player` id, `name` and `last` log entry.
    former: list[dict[str, Any]] | None = json(default=None)
    wants_end: bool = False
    # The log entry of this seat's last move, for as long as it may be taken back.
    undoable: int | None = None
    agrees_to_take_back: bool = Field(default=False, sa_column_kwargs={"server_default": false()})
    misses: int = 0
    # How many requests of this seat have been ruled on.
    revision: int = 0

    # The required prompt that the match waits on, the mail that asked it, and its clock.
    awaited: str | None = None
    asked_in: str | None = None
    clock_from: datetime | None = moment(default=None)
    extra_seconds: float = 0
    downtime_before: float = 0
    reminders: int = 0
    away_until: datetime | None = moment(default=None)
    away_seconds: float = 0
    reserve_spent: float = Field(default=0, sa_column_kwargs={"server_default": "0"})
    due_at: datetime | None = moment(default=None)
    tries: int = 0

    # When the player sent the seat's latest move, and for which prompt.
    moved_at: datetime | None = moment(default=None)
    moved_for: str | None = None
    # Set while that move is one that was made on a live page.
    moved_live_at: datetime | None = moment(default=None)
    # The moves that the seat's page last asked about, under the key of their prompt.
    offered: dict[str, list[str]] | None = json(default=None)

    # The first log entries that the next mail has to tell.
    news_from: int = 0
    talk_from: int = 0
    notes_from: int = 0

    @property
    def held_from(self) -> int:
        """The first log entry that is the present player's."""
        return int(self.former[-1]["last"]) + 1 if self.former else 0

    @property
    def plays_itself(self) -> bool:
        return self.bot or self.resigned or self.misses >= MISSES_BEFORE_STAND_IN

    @property
    def takes_mail(self) -> bool:
        return self.player is not None and self.player.takes_mail

    @property
    def waits_for_player(self) -> bool:
        return self.awaited is not None and not self.plays_itself


class EntryKind(StrEnum):
    START = "start"
    MOVE = "move"
    STOP = "stop"
    SERVICE = "table"  # the service's own events: talk, absences, resignations


class LogEntry(SQLModel, table=True):
    """One line of a match's log, numbered from 1."""

    __tablename__ = "entry"

    match_id: str = Field(foreign_key="match.id", primary_key=True)
    number: int = Field(primary_key=True)
    kind: EntryKind = one_of(EntryKind)
    at: datetime = moment()
    seat: int | None = None
    move: str | None = None
    # "bot" or "stand-in" for a move that no person made.
    made_by: str | None = None
    events: list[dict[str, Any]] = json()
