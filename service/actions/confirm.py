"""`yes`, which carries out whatever the answered mail asked about."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from engine import Refusal
from service.actions import end, invitations, talk
from service.actions.request import Request, Verb
from service.commands import read_command
from service.matches import proposal
from service.messages import notices, refusals
from service.runtime.mail_limits import reset_ignored_mail
from service.runtime.pending_mail import MailContent
from service.store import MailKind, OutboxRow, Standing, Status

_QUESTION_LASTS = timedelta(days=7)


def awaits_yes(mail: OutboxRow, now: datetime) -> bool:
    return not mail.confirmed_at and now - mail.created_at <= _QUESTION_LASTS


def yes(once_confirmed: Mapping[str, Verb], request: Request, _: str) -> None:
    mail = request.replies_to
    questions_asked = MailContent.of(mail).confirms if mail else []
    if not (mail and questions_asked):
        _plain_yes(request)(request, "")
        return
    request.tx.session.refresh(mail, with_for_update={"key_share": True})
    if not awaits_yes(mail, request.tx.now):
        raise refusals.AlreadyConfirmed() if mail.confirmed_at else refusals.QuestionExpired()
    mail.confirmed_at = request.tx.now
    reset_ignored_mail(request.tx.session, request.player)
    for verb, text in questions_asked:
        try:
            once_confirmed[verb](request, text)
        except Refusal as refusal:
            line = f"{verb} {text}".strip()  # shown only if a player could have typed it
            request.refuse(refusal, line if read_command(line, None) else "", verb)


def _plain_yes(request: Request) -> Verb:
    """What `yes` means to a mail that asked for another word."""
    mail, match, seat = request.replies_to, request.match, request.seat
    if mail and match and seat:
        content = MailContent.of(mail)
        if content.status == Status.INVITING and (
            mail.kind == MailKind.INVITATION or seat.standing == Standing.INVITED
        ):
            return invitations.join
        if isinstance(notices.awaiting_yes(content.notices), notices.NotPassedOn):
            return talk.share
        was_proposed = notices.first(notices.EndProposed, content.notices)
        # In a turn mail the proposal is one thing among many, and "Yes!" may be only a cheer.
        is_all_it_said = was_proposed and mail.kind == MailKind.NOTICE
        if is_all_it_said and proposal.is_open(match):
            return end.end
    raise refusals.NothingToConfirm()
