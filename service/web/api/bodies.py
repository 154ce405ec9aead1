"""The JSON that programs send, checked for shape. The use cases check what it says."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from flask import request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine import GAMES, Refusal
from service.inbox.queue import LONGEST_MOVE
from service.matches.create import DEFAULT_LIMIT, Guest, MatchPlan
from service.render.wording import Wording
from service.store import AtDeadline
from service.web.context import site
from service.web.errors import Problem

_GAME = next(iter(GAMES))
_PEOPLE: list[Any] = [
    {"name": name, "email": f"{name.lower()}@example.org"} for name in ("Ada", "Bo")
]


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class _Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class NewPlayer(_Body):
    name: str = ""
    email: str | None = None
    bot: bool = False
    level: str | None = None
    language: str | None = None
    time_zone: str | None = None

    def guest(self) -> Guest:
        if self.bot:
            return Guest(self.name, bot=True, level=self.level)
        return Guest(self.name, self.email, language=self.language, zone=self.time_zone)


class NewMatch(_Body):
    model_config = _example(game=_GAME, players=_PEOPLE, invite=False)

    game: str = Field(description=" or ".join(GAMES))
    players: list[NewPlayer]
    options: dict[str, str] = {}
    turn_limit: str = DEFAULT_LIMIT
    at_deadline: str = AtDeadline.STAND_IN
    reserve: str = ""
    take_backs: bool = True
    invite: bool = True
    seed: str | None = None
    title: str = ""

    def plan(self) -> MatchPlan:
        return MatchPlan(
            self.game,
            [each.guest() for each in self.players],
            self.options,
            self.turn_limit,
            self.at_deadline,
            self.seed,
            title=self.title,
            reserve=self.reserve,
            allows_take_backs=self.take_backs,
        )


class NewMove(_Body):
    prompt: str | None
    move: str = Field(max_length=LONGEST_MOVE)


class NewMember(_Body):
    name: str = ""
    email: str
    language: str | None = None
    time_zone: str | None = None

    def guest(self) -> Guest:
        return Guest(self.name, self.email, language=self.language, zone=self.time_zone)


class NewClub(_Body):
    model_config = _example(name="Owls", organiser=_PEOPLE[0], members=_PEOPLE, invite=False)

    name: str
    organiser: NewMember
    members: list[NewMember] = []
    invite: bool = True


class NewSeason(_Body):
    model_config = _example(game=_GAME)

    game: str = Field(description=" or ".join(GAMES))
    table: int | None = None
    rounds: int | None = None
    at_once: int | None = None
    options: dict[str, str] = {}
    turn_limit: str = DEFAULT_LIMIT
    at_deadline: str = AtDeadline.STAND_IN
    reserve: str = ""
    take_backs: bool = True

    def as_options(self) -> dict[str, str]:
        """As they would be written in a mail."""
        numbers = {"table": self.table, "rounds": self.rounds, "at-once": self.at_once}
        given = {name: str(number) for name, number in numbers.items() if number is not None}
        clock = {"limit": self.turn_limit, "deadline": self.at_deadline, "reserve": self.reserve}
        return self.options | given | clock | {"undo": "on" if self.take_backs else "off"}


Body = TypeVar("Body", bound=_Body)


def read_body(shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(request.get_data())
    except ValidationError as invalid:
        first = invalid.errors()[0]
        place = ".".join(map(str, first["loc"]))[:100]
        what = f'"{place}"' if place else "The body"
        why = "There is no such field" if first["type"] == "extra_forbidden" else first["msg"]
        raise Problem(400, f"{what} is wrong. {why}.") from None


@contextmanager
def refused_as_422() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        say = Wording("en", None, site().now())
        raise Problem(422, say.refusal(refusal.rule, refusal.details)) from None
