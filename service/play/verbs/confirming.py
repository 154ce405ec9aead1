"""`yes`, which carries out whatever the answered mail asked about."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from engine import Refusal
from service.play.owed import Content
from service.play.rations import heed
from service.play.request import Request, Verb
from service.play.verbs import gathering, leaving
from service.store import Kind, OutboxRow, Standing, Status

_QUESTION_LASTS = timedelta(days=7)


def awaits_yes(mail: OutboxRow, now: datetime) -> bool:
    return not mail.confirmed_at and now - mail.created_at <= _QUESTION_LASTS


def yes(once_confirmed: Mapping[str, Verb], request: Request, _: str) -> None:
    mail = request.answers
    questions_asked = Content(**mail.content).confirms if mail else []
    if not (mail and questions_asked):
        _plain_yes(request)(request, "")
        return
    mail = request.work.session.get_one(OutboxRow, mail.id, with_for_update={"key_share": True})
    if not awaits_yes(mail, request.work.now):
        raise Refusal("already-confirmed" if mail.confirmed_at else "question-expired")
    mail.confirmed_at = request.work.now
    heed(request.work.session, request.player)
    for verb, text in questions_asked:
        try:
            once_confirmed[verb](request, text)
        except Refusal as refusal:
            request.refuse(refusal, f"{verb} {text}".strip())


def _plain_yes(request: Request) -> Verb:
    """What `yes` means to a mail that asked for another word."""
    mail, table, seat = request.answers, request.table, request.seat
    if mail and table and seat:
        content = Content(**mail.content)
        if content.status == Status.INVITING and (
            mail.kind == Kind.INVITATION or seat.standing == Standing.INVITED
        ):
            return gathering.join
        was_proposed = any(each["kind"] == "end-proposed" for each in content.remarks)
        # In a turn mail the proposal is one thing among many, and "Yes!" may be only a cheer.
        is_all_it_said = was_proposed and mail.kind == Kind.NOTICE
        if is_all_it_said and any(other.wants_end for other in table.players):
            return leaving.end
    raise Refusal("nothing-to-confirm")
