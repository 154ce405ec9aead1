"""`say`, `note` and `share`, and what becomes of the other words of a reply."""

from datetime import timedelta

from sqlmodel import col, select

from service.actions.request import Request
from service.commands import Reply
from service.matches.locked import LockedMatch
from service.messages import events, notices, refusals
from service.runtime.pending_mail import MailContent
from service.runtime.rate_limits import RateLimit
from service.store import InboxRow, MailKind, Seat, Status
from service.text.names import one_line
from service.text.normalize import clip
from service.text.notify_urls import hide_hooks

LONGEST_TALK = 1000
TALK_LIMIT = RateLimit("talk", 200, timedelta(days=1))
MAIL_TALK = "mail-talk"

_TALKING = (Status.PLAYING, Status.SHELVED, Status.FINISHED)
_ONE_TALK_MAIL = RateLimit("talk mail", 1, timedelta(hours=1))
_ONE_SHARING = RateLimit("shared", 1, timedelta(days=365))


def say(request: Request, text: str) -> None:
    text = one_line(text)
    match, seat = _talker(request, text)
    match.log(events.Say(text=text), seat)
    listeners = _listeners(match, seat)
    if match.row.status != Status.PLAYING:  # no turn mail will carry it
        for listener in listeners:
            _mail_talk(match, listener)
    request.answer(notices.Said(to_bots=not listeners))


def note(request: Request, text: str) -> None:
    text = one_line(text)
    match, seat = _talker(request, text)
    match.log_private(events.Note(text=text), seat)
    request.answer(notices.Noted())


def share(request: Request, _: str) -> None:
    """Pass on the words that the answered mail said were not."""
    mail, tx = request.replies_to, request.tx
    held = notices.first(notices.NotPassedOn, MailContent.of(mail).notices) if mail else None
    if not (mail and held):
        raise refusals.NothingToShare()
    if not _ONE_SHARING.left(tx.session, mail.id, tx.now):
        raise refusals.AlreadyShared()
    say(request, held.text)
    _ONE_SHARING.take(tx.session, mail.id, tx.now)


def prose_in(request: Request, reply: Reply) -> str:
    """Empty where there is nobody whom it could be for."""
    has_listeners = request.match and request.seat and _listeners(request.match, request.seat)
    return clip(hide_hooks(one_line(" ".join(reply.prose))), LONGEST_TALK) if has_listeners else ""


def shares_prose(request: Request) -> bool:
    return request.player.shares_talk and _can_talk(request)


def hold_back(request: Request, prose: str, *, speaks_of_game: bool) -> None:
    """Nobody should believe that their words were passed on."""
    request.answer(notices.NotPassedOn(prose, _can_talk(request), speaks_of_game))


def mail_talk_here(request: Request, seat_id: str) -> None:
    """The hour is up. Another mail may have carried the talk meanwhile."""
    match = request.match
    assert match
    seat = match.row.seat(int(seat_id))
    if match.row.status != Status.PLAYING and seat.talk_from <= match.row.last_entry:
        _mail_talk(match, seat)


def _mail_talk(match: LockedMatch, seat: Seat) -> None:
    """At once, or else with all that follows once the last such mail is an hour old."""
    tx = match.tx
    if _ONE_TALK_MAIL.take(tx.session, seat.id, tx.now) is not None:
        match.notify(seat, MailKind.NOTICE, notices.NewTalk())
        return
    order = {"verb": MAIL_TALK, "match_id": match.row.id, "text": str(seat.id)}
    waiting = select(InboxRow).filter_by(**order).where(col(InboxRow.due_at) > tx.now)
    if tx.session.exec(waiting).first() is None:
        tx.enqueue_at(_ONE_TALK_MAIL.free_at(tx.session, seat.id), **order)


def _listeners(match: LockedMatch, seat: Seat) -> list[Seat]:
    return [other for other in match.people if other is not seat]


def _can_talk(request: Request) -> bool:
    match, seat = request.match, request.seat
    return bool(match and seat and seat.number is not None and match.row.status in _TALKING)


def _talker(request: Request, text: str) -> tuple[LockedMatch, Seat]:
    match, seat = request.seated(*_TALKING)
    if not 0 < len(text) <= LONGEST_TALK:
        raise refusals.TalkLength(most=LONGEST_TALK)
    if TALK_LIMIT.take(request.tx.session, seat.id, request.tx.now) is None:
        raise refusals.TooMuchTalk(most=TALK_LIMIT.most)
    return match, seat
