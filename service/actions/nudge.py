"""`nudge` and `give`: hurrying whoever is awaited, or giving them more time."""

from datetime import timedelta

from service.actions.request import Request
from service.commands.arguments import split_at_word
from service.matches.away import extend_clock
from service.matches.clocks import away_left
from service.matches.locked import LockedMatch
from service.messages import events, notices, refusals
from service.players.channels import can_be_told
from service.runtime.mail_limits import NUDGE_LIMIT
from service.store import MailKind, Seat
from service.text.durations import parse_duration

_LONGEST_GIFT = timedelta(days=30)


def nudge(request: Request, name: str) -> None:
    match, seat = request.playing()
    tx = request.tx
    awaited = [other for other in _awaited_by(match, seat, name) if not away_left(other, tx.now)]
    if not awaited:
        raise refusals.AwaitedAreAway()
    unreachable = [other.name for other in awaited if not can_be_told(tx.session, other)]
    awaited = [other for other in awaited if other.name not in unreachable]
    if not awaited:
        raise refusals.AwaitedGetNoMail(names=unreachable)
    if NUDGE_LIMIT.take(tx.session, seat.id, tx.now) is None:
        raise refusals.NudgedToday()
    for other in awaited:
        match.notify(other, MailKind.REMINDER, notices.Nudged(name=seat.name))
    request.answer(notices.NudgeSent(names=[other.name for other in awaited]))
    if unreachable:
        request.answer(notices.Unreachable(names=unreachable))


def give(request: Request, text: str) -> None:
    match, seat = request.playing()
    amount, name = split_at_word(text, "to")
    gift = checked_gift(amount)
    if match.row.turn_limit is None:
        raise refusals.NoLimit()
    awaited = _awaited_by(match, seat, name)
    names, seconds = [other.name for other in awaited], int(gift.total_seconds())
    for other in awaited:
        extend_clock(match, other, gift)
    match.log(events.Gave(names=names, seconds=seconds), seat)
    request.answer(notices.Gave(names=names, seconds=seconds))


def checked_gift(text: str) -> timedelta:
    if (gift := parse_duration(text)) > _LONGEST_GIFT:
        raise refusals.GiftTooLong(days=_LONGEST_GIFT.days)
    return gift


def _awaited_by(match: LockedMatch, seat: Seat, name: str) -> list[Seat]:
    others = [other for other in match.people if other is not seat and other.waits_for_player]
    if not others:
        raise refusals.NobodyAwaited()
    return [other for other in others if other.name.casefold() == name.casefold()] or others
