"""Whether a request is answered by mail, and with what."""

from service.play.owed import remark
from service.play.rations import (
    SEAT_ANSWERS,
    STRANGER_MAILS,
    UNHEEDED,
    UNPROVEN_ANSWERS,
    approach,
    mailbox_of,
)
from service.play.request import Request
from service.store import Kind, Player, Way


def answer(request: Request, in_reply_to: str | None = None) -> None:
    work, player = request.work, request.sender
    if player is None or player.address is None:
        return
    # Only the way back in is offered to someone who has said `stop`.
    insists = any(command.verb == "back" for command in request.to_confirm)
    if not (player.takes_mail or insists):
        return
    remarks = request.remarks
    if not work.owes(player):  # riding in a mail that goes anyway costs nothing
        if not _is_wanted(request, player):
            return
        if not request.moved:
            left = _ration(request, player)
            if left is None:
                if request.way != Way.MAIL:
                    request.remark("not-mailed")
                return
            remarks = remarks if left else [*remarks, remark("last-answer")]
    about = (request.table, request.seat) if request.table and request.seat else None
    # A move that counts is never answered by a refusal, whatever else its mail got wrong.
    kind = Kind.RECEIPT if request.moved else request.kind
    content = work.owe(player, kind, *remarks, about=about)
    content.confirms += [[command.verb, command.text] for command in request.to_confirm]
    content.in_reply_to, content.insists = in_reply_to, insists


def _is_wanted(request: Request, player: Player) -> bool:
    only_a_receipt = request.kind == Kind.RECEIPT and all(
        each["kind"] in ("moved", "said", "noted") for each in request.remarks
    )
    return bool(request.remarks) and (player.receipts or not only_a_receipt)


def _ration(request: Request, player: Player) -> int | None:
    session, now = request.work.session, request.work.now
    if request.proven:
        whose = request.seat.id if request.seat else f"of {player.id}"
        return SEAT_ANSWERS.take(session, whose, now)
    if player.has_answered:
        return approach(session, player, UNPROVEN_ANSWERS, now)
    # A newcomer's false starts must leave them the few invitations that they may be sent.
    ration = STRANGER_MAILS if player.stopped or _calls_for_a_link(request) else UNPROVEN_ANSWERS
    left = ration.take(session, player.id, now)
    if left is None or (unheeded := UNHEEDED.take(session, mailbox_of(player), now)) is None:
        return None
    return min(left, unheeded)


def _calls_for_a_link(request: Request) -> bool:
    """A sign-in mail, or word that an invitation cannot be sent, counts as one that was."""
    return any(
        each["kind"] == "sign-in" or each.get("rule") == "too-many-mails"
        for each in request.remarks
    )
