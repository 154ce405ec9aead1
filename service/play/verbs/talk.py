"""`say` and `note`."""

from engine import Refusal
from service.play.people import one_line
from service.play.rations import TALK
from service.play.request import Request
from service.play.table import Table
from service.store import Seat, Status

LONGEST_TALK = 1000


def say(request: Request, text: str) -> None:
    text = one_line(text)
    table, seat = _talker(request, text)
    table.announce("say", seat, text=text)
    request.remark("said")


def note(request: Request, text: str) -> None:
    text = one_line(text)
    table, seat = _talker(request, text)
    table.confide("note", seat, text=text)
    request.remark("noted")


def _talker(request: Request, text: str) -> tuple[Table, Seat]:
    table, seat = request.seated(Status.PLAYING, Status.SHELVED, Status.FINISHED)
    if not 0 < len(text) <= LONGEST_TALK:
        raise Refusal("talk-length", most=LONGEST_TALK)
    if TALK.take(request.work.session, seat.id, request.work.now) is None:
        raise Refusal("too-much-talk", most=TALK.most)
    return table, seat
