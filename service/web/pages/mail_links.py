"""The links in a mail that confirm its question, and that stop all mail."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from service.play.accounts import Preferences
from service.play.commands import Command
from service.play.inbox import Origin
from service.play.owed import Content
from service.play.tokens import Purpose, new_nonce
from service.play.verbs.confirming import awaits_yes
from service.store import OutboxRow, Player, Seat, Way
from service.web.context import site
from service.web.pages.finding import mail_for
from service.web.pages.frame import dead_link, render
from service.web.pages.orders import Answer, answer_to, carry, key_of

pages = Blueprint("mail_links", __name__)

_YES = Command("yes")


@pages.route("/c/<token>", methods=["GET", "POST"])
def confirm(token: str) -> ResponseReturnValue:
    with site().store.read() as session:
        mail = mail_for(session, Purpose.CONFIRM, token)
        player = session.get_one(Player, mail.player_id)
        seat = session.get(Seat, mail.seat_id) if mail.seat_id else None
    origin = Origin(Way.LINK, mail.match_id, mail.seat_id, player.id, answers_id=mail.id)
    # Looked for first, since saying yes to new links revokes the very mail that asked.
    answer = answer_to(origin, [key_of(_YES, mail.nonce)])
    if not (answer.remarks or answer.pending):
        if not _is_open(mail, player) or (seat and seat.player_id != player.id):
            dead_link(Purpose.CONFIRM)
        if request.method == "POST":
            answer = carry(origin, [_YES], mail.nonce)
    page = render(
        "web/confirm.html",
        reader=Preferences.of(player, site().now()),
        questions=[each for each in Content(**mail.content).remarks if each["kind"] == "confirm"],
        answer=answer,
    )
    return page, answer.status


@pages.route("/u/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> ResponseReturnValue:
    """A mail program posts here with no cookie and follows no redirect (RFC 8058)."""
    with site().store.read() as session:
        mail = mail_for(session, Purpose.UNSUBSCRIBE, token)
        player = session.get_one(Player, mail.player_id)
    answer = Answer()
    if request.method == "POST" and not player.stopped:
        answer = carry(Origin(Way.LINK, player_id=player.id), [Command("stop")], new_nonce())
    page = render(
        "web/unsubscribe.html",
        reader=Preferences.of(player, site().now()),
        has_stopped=player.stopped or bool(answer.keys),
    )
    return page, answer.status


def _is_open(mail: OutboxRow, player: Player) -> bool:
    return awaits_yes(mail, site().now()) and not player.has_revoked(mail.created_at)
