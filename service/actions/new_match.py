"""`new`: starting a match by mail."""

import re

from service.actions.request import Request
from service.commands.arguments import options_in
from service.matches.create import (
    DEFAULT_LIMIT,
    Creator,
    Guest,
    MatchPlan,
    check_starter,
    create_match,
)
from service.messages import refusals
from service.runtime.rate_limits import reset_ignored_mail
from service.store import AtDeadline
from service.text.names import name_from
from service.text.normalize import clip


def new(request: Request, text: str) -> None:
    player = request.player
    check_starter(request.tx, player.address)
    if request.verified:
        reset_ignored_mail(request.tx.session, player)
    game, options = options_in(text)
    bots = options.pop("bots", "0")
    if not re.fullmatch("[0-9]", bots):
        raise refusals.BadBots(text=clip(bots))
    friends = [
        Guest(name_from(name, address), address, language=player.language)
        for name, address in request.copied
    ]
    if not friends and bots == "0":
        raise refusals.NobodyInvited(game=game)
    plan = MatchPlan(
        game,
        [Guest(player.name, player.address), *friends, *[Guest(bot=True)] * int(bots)],
        turn_limit=options.pop("limit", DEFAULT_LIMIT),
        at_deadline=options.pop("deadline", AtDeadline.STAND_IN).lower(),
        title=options.pop("title", ""),
        options=options,
    )
    create_match(request.tx, plan, Creator.ANYONE)
