"""The JSON that programs get back."""

from typing import Any

from pydantic import BaseModel, Field, RootModel

from service.store import Status
from service.store.clubs import SeasonStatus


class Error(BaseModel):
    error: str = Field(description="One sentence, in English.")


class SeatKey(BaseModel):
    seat: int | None
    name: str
    token: str = Field(description="A bot's can look, but not move.")


class StartedMatch(BaseModel):
    id: str
    seats: list[SeatKey]


class Match(BaseModel):
    id: str
    game: str
    title: str | None
    status: Status
    players: list[str] = Field(description="The names, by seat.")
    seat: int | None = Field(description="The asker's.")
    waiting: list[int] = Field(description="The seats that have a required prompt.")
    prompt: str | None = Field(description="The key of the asker's open prompt.")
    deadline: str | None = Field(json_schema_extra={"format": "date-time"})
    reserve: int | None = Field(description="The seconds left of the asker's reserve.")
    commitment: str = Field(description="The SHA-256 digest of the seed.")
    scores: list[int] | None = Field(description="Null while it would give away a secret.")
    winners: list[int]
    view: dict[str, Any] = Field(description="The position, in the game's own terms.")


class LegalMove(BaseModel):
    move: str
    points: int | None = Field(None, description="Only where the game has them.")


class LegalMoves(RootModel[list[LegalMove]]):
    pass


class RecordedMove(BaseModel):
    seat: int
    move: str
    by: str | None = Field(None, description="Only if the seat's player did not make it.")


class Record(BaseModel):
    """All that is needed to replay a match and check its result."""

    game: str
    rules: int
    seed: str
    commitment: str
    options: dict[str, str]
    players: list[str]
    moves: list[RecordedMove]
    scores: list[int]
    winners: list[int]
    ending: str
    resigned: list[int] = []
    deck: str | None = None


class StartedClub(BaseModel):
    id: str
    token: str = Field(description="The organiser's.")


class StartedSeason(BaseModel):
    id: str


class SeasonMatch(BaseModel):
    id: str
    status: Status
    players: list[str]


class Standing(BaseModel):
    name: str
    played: int
    points: float


class Season(BaseModel):
    status: str = Field(json_schema_extra={"enum": [*SeasonStatus, "paused"]})
    matches: list[SeasonMatch] = Field(description="Those that have begun.")
    standings: list[Standing] = Field(description="In order of rank.")
