"""`end`: proposing to stop, agreeing to that, and calling it off."""

from datetime import datetime

from sqlmodel import func, select

from service.actions.request import Request
from service.matches import life_cycle, proposal
from service.matches.locked import LockedMatch
from service.messages import events, notices, refusals
from service.runtime.mail_limits import CHANGE_OF_MIND_LIMIT
from service.store import LogEntry, MailKind, Seat, Way


def end(request: Request, shown_at: str) -> None:
    """A page gives the time of the last line of its log."""
    match, seat = request.playing()
    tx, is_first = request.tx, not proposal.is_open(match)
    if not seat.wants_end:
        if _is_outdated(request, match, seat, shown_at):
            raise refusals.EndOutdated()
        seat.wants_end = True
        match.log(events.WantsEnd(), seat)
    undecided = proposal.undecided(match.row)
    if not undecided:
        life_cycle.finish(match, "agreed")
        return
    request.answer(notices.EndAwaits([other.name for other in undecided], request.way == Way.MAIL))
    if is_first:
        may_mail = CHANGE_OF_MIND_LIMIT.left(tx.session, seat.id, tx.now) > 0
        for other in undecided if may_mail else ():
            match.notify(other, MailKind.NOTICE, notices.EndProposed(name=seat.name))
        if untold := [other.name for other in undecided if not (may_mail and other.takes_mail)]:
            request.answer(notices.Unreachable(names=untold))


def play_on(request: Request, _: str) -> None:
    """Stopping needs everyone, so whoever withdraws or declines ends the proposal for all."""
    match, seat = request.playing()
    tx = request.tx
    if not proposal.is_open(match):
        raise refusals.NothingToWithdraw()
    may_mail = (
        not seat.wants_end or CHANGE_OF_MIND_LIMIT.take(tx.session, seat.id, tx.now) is not None
    )
    proposal.play_on(match, seat)
    for other in match.people:
        if may_mail and other is not seat and not other.plays_itself:
            match.notify(other, MailKind.NOTICE, notices.EndCalledOff(name=seat.name))
    request.answer(notices.PlayingOn())


def _is_outdated(request: Request, match: LockedMatch, seat: Seat, shown_at: str) -> bool:
    """Whether the mail or page that this answers showed an earlier position."""
    if mail := request.replies_to:
        # Between their turns a player gets no mail, so an old one may be the latest they have.
        is_superseded = bool(seat.awaited) or proposal.has_closed_since(match, mail.entry)
        return is_superseded and proposal.has_missed_a_turn(match, seat, mail.entry)
    try:
        moment = datetime.fromisoformat(shown_at).astimezone(request.tx.now.tzinfo)
    except (ValueError, OverflowError):  # a program, which names no position
        return False
    shown = select(func.max(LogEntry.number)).where(
        LogEntry.match_id == match.row.id, LogEntry.at <= moment
    )
    return proposal.has_missed_a_turn(match, seat, request.tx.session.exec(shown).one() or 0)
