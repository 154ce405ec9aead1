"""A match's terms as they are typed in a mail or on the command line: `limit=2d bots=1`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from service.matches.create import Guest, MatchPlan, checked_term
from service.messages import refusals
from service.text.normalize import clip


def typed_plan(game: str, people: Sequence[Guest], terms: Mapping[str, str]) -> MatchPlan:
    terms = dict(terms)
    bots, bot = terms.pop("bots", "0"), Guest(bot=True, level=terms.pop("level", None))
    if not re.fullmatch("[0-9]", bots):
        raise refusals.BadBots(text=clip(bots))
    plan = MatchPlan(game, [*people, *[bot] * int(bots)], title=terms.pop("title", ""))
    return with_rules_of_play(plan, terms)


def with_rules_of_play(plan: MatchPlan, terms: Mapping[str, str]) -> MatchPlan:
    """Whatever is not a term of every match is left to the game, as one of its options."""
    options = dict(terms)
    return replace(
        plan,
        turn_limit=options.pop("limit", plan.turn_limit),
        at_deadline=options.pop("deadline", plan.at_deadline).lower(),
        reserve=options.pop("reserve", plan.reserve),
        allows_take_backs=checked_term("undo", options.pop("undo", "on"), ("on", "off")) == "on",
        options=options,
    )
