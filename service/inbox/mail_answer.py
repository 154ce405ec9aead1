"""Whether a request is answered by mail, and with what."""

from service.actions.request import Request
from service.messages import notices, refusals
from service.runtime import strangers
from service.runtime.mail_limits import (
    IGNORED_MAIL_LIMIT,
    STRANGER_MAIL_LIMIT,
    UNVERIFIED_ANSWER_LIMIT,
    VERIFIED_ANSWER_LIMIT,
    mailbox_key,
    take_unrequested_mail,
)
from service.store import MailKind, Player, Way


def answer_by_mail(request: Request, in_reply_to: str | None = None) -> None:
    tx, player = request.tx, request.sender
    if player is None or player.address is None:
        return
    # Someone who has said `stop` is mailed only to confirm their `back`.
    insists = any(command.verb == "back" for command in request.to_confirm)
    if not (player.takes_mail or insists):
        return
    said = request.notices
    if not tx.has_mail_for(player):  # a mail that goes anyway counts against no limit
        if not _is_wanted(request, player):
            return
        if not request.moved:
            left = _take_answer(request, player)
            if left is None:
                if request.way != Way.MAIL:
                    request.answer(notices.NotMailed())
                return
            said = said if left else [*said, notices.LastAnswer()]
    # A move that counts is never answered by a refusal, whatever else its mail got wrong.
    kind = MailKind.RECEIPT if request.moved else request.kind
    if request.match and request.seat:
        request.match.notify(request.seat, kind)
    content = tx.notify(player, kind, *said)
    content.confirms += [[command.verb, command.text] for command in request.to_confirm]
    content.in_reply_to, content.insists = in_reply_to, insists
    if any(command.verb == "alias" for command in request.to_confirm):
        content.waiting_reply = request.inbox_id
    content.member_id = content.member_id or request.member_id
    content.refused_verb = request.refused_verb


def _is_wanted(request: Request, player: Player) -> bool:
    only_a_receipt = request.kind == MailKind.RECEIPT and notices.is_plain_receipt(request.notices)
    wants_receipt = player.receipts and not _only_bots_come_between(request)
    return bool(request.notices) and (wants_receipt or not only_a_receipt)


def _only_bots_come_between(request: Request) -> bool:
    """If so, the player's next turn mail follows at once, and serves as the receipt."""
    match, seat = request.match, request.seat
    others = [other for other in match.players if other is not seat] if match else []
    return any(other.awaited for other in others) and all(other.plays_itself for other in others)


def _take_answer(request: Request, player: Player) -> int | None:
    tx = request.tx
    if request.verified:
        whose = request.seat.id if request.seat else f"of {player.id}"
        return VERIFIED_ANSWER_LIMIT.take(tx.session, whose, tx.now)
    if not strangers.has_room(tx, player, by=None):  # its From line may be forged
        request.answer(notices.Ignored(why="too many strangers"))
        return None
    if (left := _take_unverified_answer(request, player)) is not None:
        strangers.count_mail(tx, player, by=None)
    return left


def _take_unverified_answer(request: Request, player: Player) -> int | None:
    session, now = request.tx.session, request.tx.now
    if player.has_answered:
        return take_unrequested_mail(session, player, UNVERIFIED_ANSWER_LIMIT, now)
    # Answers to a newcomer's mistakes must not use up the few invitations that they may get.
    limit = (
        STRANGER_MAIL_LIMIT
        if player.stopped or _counts_as_invitation(request)
        else UNVERIFIED_ANSWER_LIMIT
    )
    left = limit.take(session, player.id, now)
    if (
        left is None
        or (ignored := IGNORED_MAIL_LIMIT.take(session, mailbox_key(player), now)) is None
    ):
        return None
    return min(left, ignored)


def _counts_as_invitation(request: Request) -> bool:
    """A sign-in mail counts as an invitation, and so does saying that none can be sent."""
    return any(isinstance(each, notices.SignIn) for each in request.notices) or request.was_refused(
        refusals.TooManyMails
    )
