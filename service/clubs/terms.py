"""What a club's matches are played by, as an organiser or a challenger typed it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from engine.registry import game_named
from service.matches.create import DEFAULT_LIMIT, Guest, MatchPlan, check_plan
from service.matches.typed_terms import with_rules_of_play
from service.messages.clubs import BadNumber
from service.runtime.transaction import Transaction
from service.store import AtDeadline
from service.text.names import one_line
from service.text.normalize import clip


@dataclass(frozen=True)
class Terms:
    """Stored with seasons and fixtures, so a new field needs a default."""

    game: str
    table: int
    options: Mapping[str, str] = field(default_factory=dict)
    turn_limit: str = DEFAULT_LIMIT
    at_deadline: str = AtDeadline.STAND_IN
    reserve: str = ""
    allows_take_backs: bool = True

    def plan(self, guests: Sequence[Guest]) -> MatchPlan:
        plan = MatchPlan(self.game, guests, self.options, self.turn_limit, self.at_deadline)
        return replace(plan, reserve=self.reserve, allows_take_backs=self.allows_take_backs)


def checked_terms(tx: Transaction, game_id: str, options: Mapping[str, str]) -> Terms:
    """`options` are `table`, and those of any match but for its bots and title."""
    game, options = game_named(one_line(clip(game_id)).lower()), dict(options)
    table = pop_number(options, "table", game.players, default=game.players[0])
    plan = with_rules_of_play(MatchPlan(game.id, [Guest()] * table), options)
    check_plan(tx, plan)
    clock = plan.turn_limit, plan.at_deadline, plan.reserve
    return Terms(game.id, table, plan.options, *clock, plan.allows_take_backs)


def pop_number(options: dict[str, str], name: str, allowed: range, default: int) -> int:
    text = options.pop(name, str(default))
    if not (text.isdecimal() and len(text) < 6 and int(text) in allowed):
        raise BadNumber(option=name, text=clip(text), fewest=allowed[0], most=allowed[-1])
    return int(text)
