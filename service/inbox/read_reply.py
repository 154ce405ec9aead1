"""Reading a mail in the light of the one that it answers."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain

from engine import Choice, Phrasebook, Prompt
from service.actions.replies import open_prompt
from service.actions.request import Request
from service.actions.undo import can_call_off
from service.commands import Command, Context, Reply, read_command, read_reply
from service.commands.take_backs import ON_SECOND_THOUGHTS, TO_A_REQUEST
from service.inbox.incoming_mail import IncomingMail
from service.matches.positions import position_of
from service.messages import notices
from service.messages.clubs import Challenge, ClubInvitation, ConfirmClub
from service.runtime.pending_mail import MailContent
from service.store import MailKind, OutboxRow, Standing, Status

_INVITING = (ClubInvitation, ConfirmClub, Challenge)

SentText = Callable[[OutboxRow], str]
"""All that a mail of ours said."""


def read(request: Request, mail: IncomingMail, sent_text: SentText) -> tuple[Reply, Prompt | None]:
    """The reply, and the prompt by whose words it was read."""
    assert request.replies_to
    context, parts = _context(request, request.replies_to), iter(mail.parts())
    game = context.position.game if context.position else None
    first = next(parts, [])  # the next part is cut only if this one holds no command
    written = [line for line in first if line]
    doubtful = mail.doubtful()
    # No line of ours is a command, so for one that stands alone there is no need to render ours.
    if doubtful or len(written) != 1 or not read_command(written[0], game):
        context = replace(context, our_text=sent_text(request.replies_to))
    reply = read_reply(chain([first], parts), context, doubtful)
    if mail.unsubscribes:
        reply = replace(reply, commands=(*reply.commands, Command("stop", line=mail.subject)))
    if context.position is None or context.seat is None:
        return reply, None
    if reply.likely and not open_prompt(request):
        reply = _too_late(reply, reply.likely[0]) if request.prompt else replace(reply, likely=())
    return reply, context.position.prompts.get(context.seat)


def _context(request: Request, answered: OutboxRow) -> Context:
    content, match, seat = MailContent.of(answered), request.match, request.seat
    awaited = notices.awaiting_yes(content.notices)
    context = Context(
        offered=() if content.confirms else notices.offered_moves(content.notices),
        awaits_yes=bool(content.confirms),
        offers_to_share=not content.confirms and isinstance(awaited, notices.NotPassedOn),
        answers=_own_answers(content),
        writer=seat.name if seat else request.player.name,
    )
    if not (match and seat):
        invites = any(isinstance(each, _INVITING) for each in content.notices)
        return replace(context, is_invited=invites or bool(context.offered))
    if content.status == Status.INVITING:
        was_asked = answered.kind == MailKind.INVITATION or seat.standing == Standing.INVITED
        is_invited = (was_asked or bool(context.offered)) and not content.confirms
        if is_invited:
            return replace(context, is_invited=True)
    if not match.row.has_begun or seat.number is None:
        return context
    position = match.position
    if request.prompt and not open_prompt(request):
        # The words are those of the turn that the mail showed, so that we can say it is over.
        position = position_of(request.tx.session, match.row, answered.entry)
    return replace(context, position=position, seat=seat.number)


def _own_answers(content: MailContent) -> Phrasebook | None:
    if notices.first(notices.TakeBackAsked, content.notices):
        return TO_A_REQUEST
    return ON_SECOND_THOUGHTS if can_call_off(content) else None


def _too_late(reply: Reply, likely: Choice) -> Reply:
    """There is no use in asking. As a move it is refused, with the reason."""
    move = Command("move", likely.move, likely.move)
    return replace(reply, commands=(*reply.commands, move), likely=())
