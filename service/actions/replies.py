"""Acting on a reply in a player's own words, whether it was mailed or typed on a page."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from engine import Prompt
from service.actions import talk
from service.actions.request import Request
from service.commands import Command, Context, NearMiss, Reply, read_reply
from service.messages import notices, refusals
from service.runtime.pending_mail import weightier
from service.store import MailKind

CarryOut = Callable[[Request, Sequence[Command]], None]


def open_prompt(request: Request) -> Prompt | None:
    """The prompt that the request answers, if it is still open."""
    match, seat = request.match, request.seat
    if not (match and seat and request.prompt and match.row.has_begun and seat.number is not None):
        return None
    prompt = match.position.prompts.get(seat.number)
    return prompt if prompt and prompt.key == request.prompt else None


def act_on(carry_out: CarryOut, request: Request, reply: Reply, prompt: Prompt | None) -> None:
    """Do what is sure, ask about what is likely, and say what became of the rest."""
    prose = talk.prose_of(reply)
    is_secret = bool(prompt and prompt.secret and reply.tries_to_move)
    is_shared = bool(prose) and not is_secret and talk.shares_prose(request)
    if is_shared:
        reply = replace(reply, commands=(Command("say", prose, prose), *reply.commands))
    carry_out(request, reply.commands)
    if reply.likely:
        request.kind = weightier(request.kind, MailKind.REFUSAL)
        request.answer(notices.DidYouMean(choices=[asdict(each) for each in reply.likely]))
    elif reply.miss and reply.miss.refusal:
        request.refuse(reply.miss.refusal, reply.miss.line)
        return  # the words were an attempt at a move
    elif not reply.commands:
        miss = reply.miss or NearMiss("")
        request.refuse(refusals.NoCommand(miss.suggestion), miss.line)
    if prose and not is_shared:
        talk.hold_back(request, prose)


def no(request: Request, _: str) -> None:
    request.answer(notices.LeftAsItIs())


def typed(carry_out: CarryOut, verb: str, request: Request, text: str) -> None:
    """The move box. `verb` is its button, `move` or `try`, and it takes no other command."""
    match, seat = request.playing()
    prompt = open_prompt(request)
    offered = (seat.offered or {}).get(request.prompt or "", ())
    context = Context(match.position, prompt.seat if prompt else None, offered=offered, writer=seat.name)
    reply = read_reply([[text]], context)
    commands = [
        replace(each, verb=verb) if each.verb == "move" else each
        for each in reply.commands
        if each.verb in ("move", "try", "no")
    ]
    if commands or reply.likely:
        act_on(carry_out, request, replace(reply, commands=tuple(commands)), prompt)
    else:
        carry_out(request, [Command(verb, text, text)])  # for the game to say what is wrong
    seat.offered = {prompt.key: notices.offered_moves(request.notices)} if prompt else None
