"""The links in a mail that confirm its question, and that stop all mail."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from service.actions.confirm import awaits_yes
from service.commands import Command
from service.inbox.queue import Origin
from service.messages import notices
from service.runtime.pending_mail import MailContent
from service.runtime.tokens import Purpose, new_nonce
from service.store import OutboxRow, Player, Seat, Way
from service.views.preferences import Preferences
from service.web.context import site
from service.web.pages.forms import FormResult, key_of, result_of, submit_and_wait
from service.web.pages.layout import dead_link, render
from service.web.pages.lookup import mail_for
from service.web.pages.session import begin_session, revoked_player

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
    answer = result_of(origin, [key_of(_YES, mail.nonce)])
    if not (answer.notices or answer.pending):
        if not _is_open(mail, player) or (seat and seat.player_id != player.id):
            dead_link(Purpose.CONFIRM)
        if request.method == "POST":
            answer = submit_and_wait(origin, [_YES], mail.nonce)
            _follow_move(mail, player, answer)
    page = render(
        "web/confirm.html",
        reader=Preferences.of(player, site().now()),
        questions=[
            each for each in MailContent.of(mail).notices if isinstance(each, notices.Confirm)
        ],
        answer=answer,
        has_moved=answer.first(notices.SignedOut) is not None,
    )
    return page, answer.status


@pages.route("/u/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> ResponseReturnValue:
    """A mail program posts here with no cookie and follows no redirect (RFC 8058)."""
    with site().store.read() as session:
        mail = mail_for(session, Purpose.UNSUBSCRIBE, token)
        player = session.get_one(Player, mail.player_id)
    answer = FormResult()
    if request.method == "POST" and not player.stopped:
        answer = submit_and_wait(
            Origin(Way.LINK, player_id=player.id), [Command("stop")], new_nonce()
        )
    page = render(
        "web/unsubscribe.html",
        reader=Preferences.of(player, site().now()),
        has_stopped=player.stopped or bool(answer.keys),
    )
    return page, answer.status


def _follow_move(mail: OutboxRow, player: Player, answer: FormResult) -> None:
    """After a change of address, a browser that was signed in under the old one stays in."""
    if answer.first(notices.SignedOut):
        with site().store.read() as session:
            former, player = revoked_player(session), session.get_one(Player, player.id)
        if former and ["adopt", str(former.id)] in MailContent.of(mail).confirms:
            begin_session(player)


def _is_open(mail: OutboxRow, player: Player) -> bool:
    return awaits_yes(mail, site().now()) and not player.has_revoked(mail.created_at)
