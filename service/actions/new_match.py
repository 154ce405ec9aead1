"""`new`: starting a match by mail."""

import re

from engine import Refusal
from service.actions.request import Request
from service.matches.create import (
    DEFAULT_LIMIT,
    Creator,
    Guest,
    MatchPlan,
    check_starter,
    create_match,
)
from service.runtime.rate_limits import reset_ignored_mail
from service.store import AtDeadline
from service.text.names import name_from
from service.text.normalize import clip


def new(request: Request, text: str) -> None:
    player = request.player
    check_starter(request.tx, player.address)
    if request.verified:
        reset_ignored_mail(request.tx.session, player)
    game, *words = text.split(" ")
    options = {key.lower(): value for key, _, value in (word.partition("=") for word in words)}
    bots = options.pop("bots", "0")
    if not re.fullmatch("[0-9]", bots):
        raise Refusal("bad-bots", text=clip(bots))
    friends = [
        Guest(name_from(name, address), address, language=player.language)
        for name, address in request.copied
    ]
    if not friends and bots == "0":
        raise Refusal("nobody-invited", game=game)
    plan = MatchPlan(
        game,
        [Guest(player.name, player.address), *friends, *[Guest(bot=True)] * int(bots)],
        turn_limit=options.pop("limit", DEFAULT_LIMIT),
        at_deadline=options.pop("deadline", AtDeadline.STAND_IN).lower(),
        options=options,
    )
    create_match(request.tx, plan, Creator.ANYONE)
