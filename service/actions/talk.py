"""`say` and `note`."""

from engine import Refusal
from service.actions.request import Request
from service.matches.locked import LockedMatch
from service.runtime.rate_limits import TALK_LIMIT
from service.store import Seat, Status
from service.text.names import one_line

LONGEST_TALK = 1000


def say(request: Request, text: str) -> None:
    text = one_line(text)
    match, seat = _talker(request, text)
    match.announce("say", seat, text=text)
    request.remark("said")


def note(request: Request, text: str) -> None:
    text = one_line(text)
    match, seat = _talker(request, text)
    match.confide("note", seat, text=text)
    request.remark("noted")


def _talker(request: Request, text: str) -> tuple[LockedMatch, Seat]:
    match, seat = request.seated(Status.PLAYING, Status.SHELVED, Status.FINISHED)
    if not 0 < len(text) <= LONGEST_TALK:
        raise Refusal("talk-length", most=LONGEST_TALK)
    if TALK_LIMIT.take(request.tx.session, seat.id, request.tx.now) is None:
        raise Refusal("too-much-talk", most=TALK_LIMIT.most)
    return match, seat
