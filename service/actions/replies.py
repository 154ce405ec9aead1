"""Acting on a reply in a player's own words, whether it was mailed or typed on a page."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace

from engine import Prompt
from service.actions import talk, undo
from service.actions.request import Request
from service.commands import Command, Context, NearMiss, Reply, read_reply
from service.messages import notices, refusals
from service.runtime.pending_mail import weightier
from service.store import MailKind, Standing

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
    reply = _move_or_undo(request, reply)
    miss = reply.miss or NearMiss("")
    # Words that nearly make a move or a command were meant for us.
    prose = "" if miss.refusal or miss.suggestion else talk.prose_in(request, reply)
    is_secret = bool(prompt and prompt.secret and (reply.tries_to_move or reply.speaks_of_game))
    is_shared = bool(prose) and not is_secret and talk.shares_prose(request)
    carry_out(request, [Command("say", prose, prose)] * is_shared + [*reply.commands])
    if reply.likely:
        request.answer(notices.DidYouMean(choices=[asdict(each) for each in reply.likely]))
    elif miss.refusal:
        request.refuse(miss.refusal, miss.line)
    elif not reply.commands and (not prose or _wants_an_answer(request, prompt)):
        request.refuse(refusals.NoCommand(miss.suggestion), miss.line)
    if prose and not is_shared:
        talk.hold_back(request, prose, speaks_of_game=reply.speaks_of_game)
    if reply.likely or not (reply.commands or is_shared):
        request.kind = weightier(request.kind, MailKind.REFUSAL)
    if request.kind == MailKind.REFUSAL and not reply.tries_to_move:
        undo.ask_again(request)


def _move_or_undo(request: Request, reply: Reply) -> Reply:
    """Below a move, an undo is about that move. Below an undo, a move is for another position."""
    prompt = open_prompt(request)
    if not (prompt and reply.tries_to_move and any(it.verb == "undo" for it in reply.commands)):
        return reply
    # A choice that is still secret is changed by choosing again.
    if not (reply.undoes_first and prompt.required):
        return replace(reply, commands=tuple(it for it in reply.commands if it.verb != "undo"))
    others = tuple(it for it in reply.commands if it.verb not in ("move", "try"))
    return replace(reply, commands=others, likely=(), miss=NearMiss("", refusals.MoveBelowUndo()))


def _wants_an_answer(request: Request, prompt: Prompt | None) -> bool:
    is_invited = request.seat is not None and request.seat.standing == Standing.INVITED
    return is_invited or bool(prompt and prompt.required)


def typed(carry_out: CarryOut, verb: str, request: Request, text: str) -> None:
    """The move box. `verb` is its button, `move` or `try`, and it takes no other command."""
    match, seat = request.playing()
    prompt = open_prompt(request)
    offered = (seat.offered or {}).get(request.prompt or "", ())
    context = Context(
        match.position, prompt.seat if prompt else None, offered=offered, writer=seat.name
    )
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
