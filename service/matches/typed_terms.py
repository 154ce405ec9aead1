"""A match's terms as they are typed in a mail or on the command line: `limit=2d bots=1`."""

import re
from collections.abc import Mapping, Sequence

from service.matches.create import DEFAULT_LIMIT, Guest, MatchPlan
from service.messages import refusals
from service.store import AtDeadline
from service.text.normalize import clip


def typed_plan(game: str, people: Sequence[Guest], terms: Mapping[str, str]) -> MatchPlan:
    """Whatever is not a term of every match is left to the game, as one of its options."""
    options = dict(terms)
    bots = options.pop("bots", "0")
    if not re.fullmatch("[0-9]", bots):
        raise refusals.BadBots(text=clip(bots))
    return MatchPlan(
        game,
        [*people, *[Guest(bot=True)] * int(bots)],
        turn_limit=options.pop("limit", DEFAULT_LIMIT),
        at_deadline=options.pop("deadline", AtDeadline.STAND_IN).lower(),
        title=options.pop("title", ""),
        options=options,
    )
