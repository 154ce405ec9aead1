"""Routing a mail that has been read: who wrote it, what it answers, and whether it counts."""

from collections.abc import Sequence, Set
from datetime import timedelta

from sqlmodel import Session, select

from engine import Prompt, Refusal
from engine.chance import digest
from service.actions.bounces import has_written
from service.actions.dispatch import carry_out, needs_no_match
from service.actions.replies import act_on
from service.actions.request import Request
from service.actions.settings import stop
from service.commands import Command, Context, NearMiss, Reply, read_command, read_reply
from service.inbox.bounces import note_bounce
from service.inbox.incoming_mail import IncomingMail
from service.inbox.read_reply import SentText, read
from service.messages import notices, refusals
from service.players.lookup import find_player, player_at
from service.runtime.pending_mail import MailContent
from service.runtime.rate_limits import RateLimit
from service.runtime.restores import was_lately_restored
from service.store import Alias, Player
from service.text.addresses import checked_address
from service.text.languages import LANGUAGES
from service.text.names import name_from
from service.text.zones import likely_zone

_MOST_COPIED = 300
# A Date header puts a sender's mails in order, unless it is further in the future than this.
_FAST_CLOCK = timedelta(minutes=15)
_SAME_TEXT_LIMIT = RateLimit("same text", 3, timedelta(days=1))
_FROM_AN_ALIAS = {"stop", "status", "away", "back"}


def route_mail(request: Request, mail: IncomingMail, sent_text: SentText) -> bool:
    """Act on a mail, and say whether it may be answered."""
    if mail.robot and mail.unsubscribes and request.replies_to and not _is_revoked(request):
        stop(request, "")  # the button's mail may well say that a program wrote it
        return False
    is_robot = mail.robot and not (mail.unsubscribes and request.replies_to_lost_mail)
    if is_robot or mail.sender is None:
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
    if request.replies_to_lost_mail:
        return _to_lost_mail(request, mail, sender)
    if request.replies_to is None:
        return _without_token(request, mail, sender)
    if MailContent.of(request.replies_to).is_pruned:
        return _to_pruned_mail(request, mail, sender)
    if request.seat and request.replies_to.entry < request.seat.held_from:
        return _handed_over(request, mail, sender)
    reply, prompt = read(request, mail, sent_text)
    is_theirs = _is_theirs(request, request.player, sender) or _was_asked_about(request, sender)
    if not is_theirs or _is_revoked(request):
        return _unverified(request, reply, sender, is_theirs)
    has_written(request)
    if zone := likely_zone(mail.utc_offset, request.tx.now):
        request.player.likely_zone = zone
    if reply.commands:
        act_on(carry_out, request, reply, prompt)
    if request.moved:
        request.player.last_reply = None
        return True
    answers_left = _count_repeat(request, mail)
    if answers_left is not None and not reply.commands:
        _without_command(request, mail, reply, prompt)
    return _may_answer(request, answers_left)


def known_writer(session: Session, sender: str, verbs: Set[str]) -> Player | None:
    """Who wrote a mail with no token. Anyone can claim an alias, so it counts for few commands."""
    player = find_player(session, sender)
    if player or not (verbs and verbs <= _FROM_AN_ALIAS):
        return player
    owners = session.exec(select(Player).join(Alias).where(Alias.address == sender).limit(2)).all()
    return owners[0] if len(owners) == 1 else None


def _without_command(
    request: Request, mail: IncomingMail, reply: Reply, prompt: Prompt | None
) -> None:
    if not reply.likely and (form := mail.unreadable()):
        request.refuse(refusals.TextLocked(form))
    else:
        act_on(carry_out, request, reply, prompt)


def _count_repeat(request: Request, mail: IncomingMail) -> int | None:
    """How many more answers this text may get. An unmarked auto-reply would never stop."""
    tx, player = request.tx, request.player
    text = digest(ascii(next(iter(mail.parts()), ())))
    whose = f"{player.id} {request.seat and request.seat.id}"
    if text != player.last_reply:
        player.last_reply = text
        _SAME_TEXT_LIMIT.refill(tx.session, whose)
    return _SAME_TEXT_LIMIT.take(tx.session, whose, tx.now)


def _may_answer(request: Request, answers_left: int | None) -> bool:
    if answers_left is None:
        request.answer(notices.Ignored(why="repeated"))
    elif answers_left == 0:
        request.answer(notices.SameAgain())
    return answers_left is not None


def _was_asked_about(request: Request, sender: str) -> bool:
    """Only the known mailbox got that question, so whoever answers it reads that mailbox."""
    assert request.replies_to
    return ["alias", sender] in MailContent.of(request.replies_to).confirms


def _is_theirs(request: Request, player: Player, address: str) -> bool:
    return address == player.address or bool(request.tx.session.get(Alias, (player.id, address)))


def _is_revoked(request: Request) -> bool:
    """Fresh links end the old reply addresses, and so does a seat's move to a new address."""
    mail, player = request.replies_to, request.player
    return mail is None or mail.player_id != player.id or player.has_revoked(mail.created_at)


def _unverified(request: Request, reply: Reply, sender: str, is_theirs: bool) -> bool:
    """The token is genuine, but it comes from another address or has been revoked."""
    request.verified, is_revoked = False, _is_revoked(request)
    if not (reply.commands or reply.likely or is_theirs):  # most likely a friend's reply to all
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


def _handed_over(request: Request, mail: IncomingMail, sender: str) -> bool:
    """The seat is another person's now, who must hear nothing of this."""
    assert request.replies_to
    request.match = request.seat = None
    request.sender = request.tx.session.get_one(Player, request.replies_to.player_id)
    request.verified = False
    commands = read_reply(mail.parts(), Context()).commands
    if not _is_theirs(request, request.sender, sender):
        request.answer(notices.Ignored(why="another sender"))
        return False
    if mail.unsubscribes or any(command.verb == "stop" for command in commands):
        stop(request, "")
    else:
        request.refuse(refusals.SeatHandedOver())
    return True


def _to_pruned_mail(request: Request, mail: IncomingMail, sender: str) -> bool:
    """We know whom it went to, which is all that `stop` needs, but not what it said."""
    commands = read_reply(mail.parts(), Context()).commands
    is_theirs = _is_theirs(request, request.player, sender)
    says_stop = mail.unsubscribes or any(command.verb == "stop" for command in commands)
    if says_stop and (is_theirs or not _is_revoked(request)):
        stop(request, "")
        return True
    if not is_theirs:
        request.answer(notices.Ignored(why="another sender"))
        return False
    return _to_lost_mail(request, mail, request.player.address or sender)


def _to_lost_mail(request: Request, mail: IncomingMail, sender: str) -> bool:
    """Whom that mail went to is lost with it, so this one counts as if it had no token."""
    request.verified = False
    commands = read_reply(mail.parts(), Context()).commands
    commands = (Command("stop"),) if mail.unsubscribes else commands
    known = known_writer(request.tx.session, sender, {command.verb for command in commands})
    _take_as_sender(request, known, mail, sender)
    tx = request.tx
    was_restored = request.replies_to is None and was_lately_restored(tx.session, tx.now)
    request.refuse(refusals.LostInRestore() if was_restored else refusals.MailForgotten())
    carry_out(request, [each for each in commands if needs_no_match(each.verb)])
    request.answer(notices.Status())
    return bool(commands) or _may_answer(request, _count_repeat(request, mail))


def _without_token(request: Request, mail: IncomingMail, sender: str) -> bool:
    request.verified = False
    session = request.tx.session
    reply = read_reply(mail.parts(), Context())
    commands = _with_subject(mail.subject, reply.commands)
    known = known_writer(session, sender, {command.verb for command in commands})
    miss = None if commands else _nearly_new(mail.subject, reply)
    if not (commands or miss or (known and known.has_answered)):
        request.answer(notices.Ignored(why="no command"))
        return False
    _take_as_sender(request, known, mail, sender)
    if commands:
        carry_out(request, commands)
    elif miss:
        request.refuse(refusals.NoCommand(suggestion=miss.suggestion), miss.line)
    else:  # such as an away note, which may well go to our plain address
        request.refuse(refusals.NoMatch())
    if request.was_refused(refusals.NoMatch):
        request.answer(notices.Status())
    return bool(commands or miss) or _may_answer(request, _count_repeat(request, mail))


def _take_as_sender(
    request: Request, known: Player | None, mail: IncomingMail, sender: str
) -> None:
    """A newcomer's own mail is a better source of name and language than whoever invited them."""
    request.sender = player = known or player_at(request.tx.session, sender, name_from("", sender))
    if player.has_answered:
        return
    if mail.sender_name:
        player.name = name_from(mail.sender_name, sender)
    if (language := (mail.language or "")[:2].lower()) in LANGUAGES:
        player.language = language


def _nearly_new(subject: str, reply: Reply) -> NearMiss | None:
    """A `new` with a slip in it. Any other near miss from a stranger is more likely spam."""
    for miss in (reply.miss, read_reply([[subject]], Context()).miss):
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
