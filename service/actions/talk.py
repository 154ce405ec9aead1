"""`say` and `note`."""

from service.actions.request import Request
from service.matches.locked import LockedMatch
from service.messages import events, notices, refusals
from service.runtime.rate_limits import TALK_LIMIT
from service.store import Seat, Status
from service.text.names import one_line

LONGEST_TALK = 1000


def say(request: Request, text: str) -> None:
    text = one_line(text)
    match, seat = _talker(request, text)
    match.log(events.Say(text=text), seat)
    request.answer(notices.Said())


def note(request: Request, text: str) -> None:
    text = one_line(text)
    match, seat = _talker(request, text)
    match.log_private(events.Note(text=text), seat)
    request.answer(notices.Noted())


def _talker(request: Request, text: str) -> tuple[LockedMatch, Seat]:
    match, seat = request.seated(Status.PLAYING, Status.SHELVED, Status.FINISHED)
    if not 0 < len(text) <= LONGEST_TALK:
        raise refusals.TalkLength(most=LONGEST_TALK)
    if TALK_LIMIT.take(request.tx.session, seat.id, request.tx.now) is None:
        raise refusals.TooMuchTalk(most=TALK_LIMIT.most)
    return match, seat
