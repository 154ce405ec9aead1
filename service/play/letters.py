"""Routing a mail that has been read: who wrote it, what it answers, and whether it counts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, select

from engine import Refusal
from service.play.commands import Command, Reply, read_command, understand
from service.play.people import LANGUAGES, checked_address, find_player, name_from, player_at
from service.play.request import Request
from service.play.verbs import carry_out
from service.play.verbs.addresses import bounced
from service.store import Alias, OutboxRow, Player

_MOST_COPIED = 20


@dataclass(frozen=True)
class Letter:
    """An inbound mail, with all that is MIME left behind."""

    sender: str | None
    sender_name: str
    # Whoever else is in To and Cc, as name and address.
    copied: tuple[tuple[str, str], ...]
    subject: str
    message_id: str | None
    date: datetime | None
    language: str | None
    robot: bool
    # The newly written lines of the plain part, then those of the HTML part.
    parts: Callable[[], Iterable[Sequence[str]]]
    # For a hard bounce: the nonces of our mails that it names, and the addresses that failed.
    bounced_nonces: tuple[str, ...] = ()
    bounced_addresses: tuple[str, ...] = ()


def route(request: Request, letter: Letter) -> bool:
    """Act on a mail, and say whether it may be answered."""
    if letter.robot or letter.sender is None:
        # Holiday responders write to the seat's address too.
        # Answering one could start an endless exchange.
        _note_bounce(request, letter)
        request.remark("ignored", why="robot" if letter.robot else "no sender")
        return False
    # A sender's clock may be wrong, but no mail was written after it arrived.
    request.sent_at = min(letter.date or request.sent_at, request.sent_at)
    request.copied = letter.copied[:_MOST_COPIED]
    try:
        sender = checked_address(letter.sender)
    except Refusal:
        request.remark("ignored", why="no sender")
        return False
    if request.answers is None:
        return _without_token(request, letter, sender)
    reply = _read(request, letter)
    if not _is_theirs(request, request.player, sender):
        return _from_elsewhere(request, reply, sender)
    if request.player.has_revoked(request.answers.created_at):
        request.proven = False
        request.refuse(Refusal("revoked"))
    else:
        request.player.has_answered, request.player.bounced = True, False
        _obey(request, reply)
    return True


def _read(request: Request, letter: Letter) -> Reply:
    table, seat = request.table, request.seat
    if not (table and seat and table.has_begun and seat.number is not None):
        return understand(letter.parts(), None, None)
    prompt = table.position.prompts.get(seat.number)
    bare = prompt.bare if prompt and prompt.key == request.prompt else None
    return understand(letter.parts(), table.position.game, bare)


def _obey(request: Request, reply: Reply) -> None:
    carry_out(request, reply.commands)
    miss = reply.miss
    if miss and miss.refusal:
        request.refuse(miss.refusal, miss.line)
    elif not reply.commands:
        refusal = Refusal("no-command", suggestion=miss and miss.suggestion)
        request.refuse(refusal, miss.line if miss else "")


def _is_theirs(request: Request, player: Player, address: str) -> bool:
    return address == player.address or bool(request.work.session.get(Alias, (player.id, address)))


def _from_elsewhere(request: Request, reply: Reply, sender: str) -> bool:
    request.proven = False
    if not reply.commands:  # most likely a friend's reply to all
        request.remark("ignored", why="another sender")
        return False
    if any(command.verb == "stop" for command in reply.commands):
        # Mail that is forwarded lands in a mailbox whose owner must be able to stop it.
        request.player.stopped = True
        request.remark("stopped")
        return False
    request.ask_first("alias", sender)
    return True


def _without_token(request: Request, letter: Letter, sender: str) -> bool:
    request.proven = False
    session = request.work.session
    reply = understand(letter.parts(), None, None)
    commands = _with_subject(letter.subject, reply.commands)
    known = find_player(session, sender)
    if not commands and not (known and known.has_answered):
        request.remark("ignored", why="no command")
        return False
    request.sender = known or player_at(session, sender, name_from(letter.sender_name, sender))
    language = (letter.language or "")[:2].lower()
    if not known and language in LANGUAGES:
        request.sender.language = language
    if commands:
        carry_out(request, commands)
    else:
        request.refuse(Refusal("no-match"))
    if any(each.get("rule") == "no-match" for each in request.remarks):
        request.remark("status")
    return True


def _with_subject(subject: str, commands: Sequence[Command]) -> list[Command]:
    """A subject may hold a command too. Where the body has the same verb, the body wins."""
    titled = read_command(subject, None)
    if titled and all(command.verb != titled.verb for command in commands):
        return [titled, *commands]
    return list(commands)


def _note_bounce(request: Request, letter: Letter) -> None:
    """Believe a bounce only if it names a mail that we sent to the address that failed."""
    session = request.work.session
    named = select(OutboxRow).where(col(OutboxRow.nonce).in_(letter.bounced_nonces))
    for mail in session.exec(named).all() if letter.bounced_nonces else ():
        if letter.bounced_addresses and mail.address not in letter.bounced_addresses:
            continue
        mail.error = "Bounced after the relay took it"
        request.sender = session.get_one(Player, mail.player_id)
        bounced(request, "")
