"""The JSON that programs send, checked for shape. The use cases check what it says."""

from typing import TypeVar

from flask import request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from service.inbox.queue import LONGEST_MOVE
from service.matches.create import DEFAULT_LIMIT, Guest, MatchPlan
from service.store import AtDeadline
from service.web.errors import Problem


class _Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class _Player(_Body):
    name: str = ""
    email: str | None = None
    bot: bool = False
    language: str | None = None
    time_zone: str | None = None


class NewMatch(_Body):
    game: str
    players: list[_Player]
    options: dict[str, str] = {}
    turn_limit: str = DEFAULT_LIMIT
    at_deadline: str = AtDeadline.STAND_IN
    invite: bool = True
    seed: str | None = None

    def plan(self) -> MatchPlan:
        guests = [
            Guest(each.name, each.email, each.bot, language=each.language, zone=each.time_zone)
            for each in self.players
        ]
        return MatchPlan(
            self.game, guests, self.options, self.turn_limit, self.at_deadline, self.seed
        )


class NewMove(_Body):
    prompt: str | None
    move: str = Field(max_length=LONGEST_MOVE)


Body = TypeVar("Body", bound=_Body)

_LONGEST_BODY = 64 * 1024


def read_body(shape: type[Body]) -> Body:
    body = request.get_data()
    if len(body) > _LONGEST_BODY:
        raise Problem(413, f"A JSON body may hold at most {_LONGEST_BODY >> 10} KB.")
    try:
        return shape.model_validate_json(body)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        place = ".".join(map(str, first["loc"]))[:100]
        what = f'"{place}"' if place else "The body"
        why = "There is no such field" if first["type"] == "extra_forbidden" else first["msg"]
        raise Problem(400, f"{what} is wrong. {why}.") from None
