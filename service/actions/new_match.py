"""`new`: starting a match by mail."""

from service.actions.request import Request
from service.commands.arguments import options_in
from service.matches.create import Creator, Guest, check_starter, create_match
from service.matches.typed_terms import typed_plan
from service.messages import refusals
from service.runtime.mail_limits import reset_ignored_mail
from service.text.names import name_from


def new(request: Request, text: str) -> None:
    player = request.player
    check_starter(request.tx, player.address)
    if request.verified:
        reset_ignored_mail(request.tx.session, player)
    game, terms = options_in(text)
    friends = [
        Guest(name_from(name, address), address, language=player.language)
        for name, address in request.copied
    ]
    plan = typed_plan(game, [Guest(player.name, player.address), *friends], terms)
    if len(plan.guests) == 1:
        raise refusals.NobodyInvited(game=game)
    create_match(request.tx, plan, Creator.ANYONE)
