"""Whether a request is answered by mail, and with what."""

from service.play.owed import remark
from service.play.rations import SEAT_ANSWERS, UNPROVEN_ANSWERS, approach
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
    content = work.owe(player, request.kind, *remarks, about=about)
    content.confirms += [[command.verb, command.text] for command in request.to_confirm]
    content.in_reply_to, content.insists = in_reply_to, insists


def _is_wanted(request: Request, player: Player) -> bool:
    only_a_receipt = request.kind == Kind.RECEIPT and all(
        each["kind"] in ("moved", "said", "noted") for each in request.remarks
    )
    return bool(request.remarks) and (player.receipts or not only_a_receipt)


def _ration(request: Request, player: Player) -> int | None:
    session, now = request.work.session, request.work.now
    if not request.proven:
        return approach(session, player, UNPROVEN_ANSWERS, now)
    return SEAT_ANSWERS.take(session, request.seat.id if request.seat else f"of {player.id}", now)
