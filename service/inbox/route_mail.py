"""Routing a mail that has been read: who wrote it, what it answers, and whether it counts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial

from engine import Prompt, Refusal
from service.actions.bounces import has_written
from service.actions.dispatch import carry_out
from service.actions.request import Request
from service.actions.settings import stop
from service.commands import Command, NearMiss, Reply, read_command, understand
from service.inbox.bounces import note_bounce
from service.inbox.incoming_mail import IncomingMail
from service.messages import notices, refusals
from service.players.lookup import find_player, player_at
from service.store import Alias, Player
from service.text.addresses import checked_address
from service.text.languages import LANGUAGES
from service.text.names import name_from

_MOST_COPIED = 20
# A Date header puts a sender's mails in order, unless it is further in the future than this.
_FAST_CLOCK = timedelta(minutes=15)


def route_mail(request: Request, mail: IncomingMail) -> bool:
    """Act on a mail, and say whether it may be answered."""
    if mail.robot and mail.unsubscribes and request.replies_to and not _is_revoked(request):
        stop(request, "")  # the button's mail may well say that a program wrote it
        return False
    if mail.robot or mail.sender is None:
        # Holiday responders write to the seat's address too.
        # Answering one could start an endless exchange.
        note_bounce(request, mail)
        request.answer(notices.Ignored(why="robot" if mail.robot else "no sender"))
        return False
    if mail.date and mail.date <= request.sent_at + _FAST_CLOCK:
        request.sent_at = mail.date
    request.copied = mail.copied[:_MOST_COPIED]
    try:
        sender = checked_address(mail.sender)
    except Refusal:
        request.answer(notices.Ignored(why="no sender"))
        return False
    if request.replies_to is None:
        return _without_token(request, mail, sender)
    reply = _read(request, mail)
    is_theirs = _is_theirs(request, request.player, sender)
    if is_theirs and not _is_revoked(request):
        has_written(request)
        _carry_out_reply(request, reply)
        return True
    return _unverified(request, reply, sender, is_theirs)


def _read(request: Request, mail: IncomingMail) -> Reply:
    match, seat = request.match, request.seat
    is_playing = match and seat and match.row.has_begun and seat.number is not None
    game = match.position.game if match and is_playing else None
    prompt = _prompt_answered(request)
    bare = prompt.bare if prompt else None
    reply = understand(mail.parts(), game, bare, partial(_is_legal, request))
    if mail.unsubscribes:
        return replace(reply, commands=(*reply.commands, Command("stop", line=mail.subject)))
    return reply


def _is_legal(request: Request, move: str) -> bool:
    try:
        match, seat = request.playing()
        assert seat.number is not None
        match.position.check(seat.number, move)
    except Refusal:
        return False
    return True


def _prompt_answered(request: Request) -> Prompt | None:
    """The prompt that the answered mail showed, if it is still open."""
    match, seat = request.match, request.seat
    if not (match and seat and request.prompt and seat.number is not None):
        return None
    prompt = match.position.prompts.get(seat.number)
    return prompt if prompt and prompt.key == request.prompt else None


def _carry_out_reply(request: Request, reply: Reply) -> None:
    carry_out(request, reply.commands)
    miss = reply.miss
    if miss and miss.refusal:
        request.refuse(miss.refusal, miss.line)
    elif reply.commands:
        return
    elif miss and miss.line.isdecimal() and request.prompt and not _prompt_answered(request):
        request.refuse(refusals.Stale(), miss.line)  # a bare number, which meant something then
    else:
        refusal = refusals.NoCommand(miss.suggestion if miss else None)
        request.refuse(refusal, miss.line if miss else "")


def _is_theirs(request: Request, player: Player, address: str) -> bool:
    return address == player.address or bool(request.tx.session.get(Alias, (player.id, address)))


def _is_revoked(request: Request) -> bool:
    """Fresh links end the old reply addresses, and so does a seat's move to a new address."""
    mail, player = request.replies_to, request.player
    return mail is None or mail.player_id != player.id or player.has_revoked(mail.created_at)


def _unverified(request: Request, reply: Reply, sender: str, is_theirs: bool) -> bool:
    """The token is genuine, but it comes from another address or has been revoked."""
    request.verified, is_revoked = False, _is_revoked(request)
    if not (reply.commands or is_theirs):  # most likely a friend's reply to all
        request.answer(notices.Ignored(why="another sender"))
        return False
    # Our mail may be forwarded to this address, and its owner must be able to stop it.
    if any(command.verb == "stop" for command in reply.commands) and (is_theirs or not is_revoked):
        stop(request, "")
    elif is_revoked:
        request.refuse(refusals.Revoked())
    else:
        request.ask_first("alias", sender)
    return True


def _without_token(request: Request, mail: IncomingMail, sender: str) -> bool:
    request.verified = False
    session = request.tx.session
    reply = understand(mail.parts(), None, None)
    commands = _with_subject(mail.subject, reply.commands)
    known = find_player(session, sender)
    miss = None if commands else _nearly_new(mail.subject, reply)
    if not (commands or miss or (known and known.has_answered)):
        request.answer(notices.Ignored(why="no command"))
        return False
    request.sender = known or player_at(session, sender, name_from("", sender))
    if not request.sender.has_answered:
        _take_name_and_language(request.sender, mail, sender)
    if commands:
        carry_out(request, commands)
    elif miss:
        request.refuse(refusals.NoCommand(suggestion=miss.suggestion), miss.line)
    else:
        request.refuse(refusals.NoMatch())
    if request.was_refused(refusals.NoMatch):
        request.answer(notices.Status())
    return True


def _take_name_and_language(player: Player, mail: IncomingMail, sender: str) -> None:
    """A newcomer's own mail is a better source of name and language than whoever invited them."""
    if mail.sender_name:
        player.name = name_from(mail.sender_name, sender)
    if (language := (mail.language or "")[:2].lower()) in LANGUAGES:
        player.language = language


def _nearly_new(subject: str, reply: Reply) -> NearMiss | None:
    """Such as a misspelt game. Any other near miss from a stranger is more likely spam."""
    for miss in (reply.miss, understand([[subject]], None, None).miss):
        meant = miss and miss.suggestion and read_command(miss.suggestion, None)
        if meant and meant.verb == "new":
            return miss
    return None


def _with_subject(subject: str, commands: Sequence[Command]) -> list[Command]:
    """A subject may hold a command too. Where the body has the same verb, the body wins."""
    titled = read_command(subject, None)
    if titled and all(command.verb != titled.verb for command in commands):
        return [titled, *commands]
    return list(commands)
