"""The part of a mail that shows a match which has not begun."""

from service.messages import notices
from service.render.mail.blocks import (
    Aside,
    Blocks,
    Bullets,
    Buttons,
    Callout,
    Figure,
    Heading,
    Links,
    Paragraph,
    Players,
    Veil,
)
from service.render.wording import Wording
from service.store import MailKind, Standing, Status
from service.views.mail import MailView
from service.views.match import MatchView, SeatView

_ABOUT_THE_LOBBY = (
    *(notices.Joined, notices.GuestAdded, notices.GuestAnswered, notices.NotInvited),
    *(notices.Status, notices.Help),
)


def is_shown(mail: MailView) -> bool:
    is_about_it = mail.kind != MailKind.NOTICE or mail.has(*_ABOUT_THE_LOBBY)
    return bool(mail.view and mail.view.status == Status.INVITING and is_about_it)


def lobby(mail: MailView, view: MatchView, say: Wording, links: Links) -> Blocks:
    _, me = say.gettext, view.me
    assert me
    if me.standing == Standing.INVITED:
        yield from _invitation(mail, view, me, say, links)
    elif me.starter and me.standing == Standing.JOINED:
        yield Callout(
            _("To go on with those who have joined, reply with “start”."),
            _("To add someone, reply like this: “invite bo@example.org”."),
        )
        begin = _("Begin now"), links.reply("start")
        yield Buttons([begin, (_("Add someone"), links.reply("invite "))])
    yield Heading(_("At the table"))
    yield Players([_row(seat, seat.number == me.number, say) for seat in view.seats])
    shared = links.web("/j/{}", mail.open_seat_token)
    yield Veil()
    yield Figure(shared, _("Whoever you give this link to can take an open seat."))
    yield from terms(view, say)


def terms(view: MatchView, say: Wording) -> Blocks:
    _ = say.gettext
    yield Heading(_("The terms"))
    yield Bullets(say.terms(view))
    why = _(
        "The deal is already fixed, and this is its commitment. "
        "The last mail shows the seed, so that you can check."
    )
    yield Figure(view.commitment, why)


def _invitation(
    mail: MailView, view: MatchView, me: SeatView, say: Wording, links: Links
) -> Blocks:
    _, game = say.gettext, say.game(view.game)
    if me.starter and mail.kind == MailKind.REMINDER:
        yield Paragraph(say.notice(notices.ConfirmStart(), view))
    yield Paragraph(_("The game is %(game)s – %(pitch)s", game=game.title(), pitch=game.pitch()))
    yield Callout(
        _("To confirm, reply with “join”. To call it off, reply with “decline”.")
        if me.starter
        else _("To play, reply with “join”. If you would rather not, reply with “decline”."),
        _("Unanswered, this lapses on %(when)s.", when=say.when(me.deadline))
        if me.deadline
        else "",
    )
    yield Veil()
    # Labels must differ from what people type, because a line of ours in a reply is ignored.
    yield Buttons(
        [
            (_("Take the seat"), links.reply("join")),
            (_("Turn it down"), links.reply("decline")),
            (_("Answer on the web"), links.web("/s/{}", mail.seat_token)),
        ]
    )
    yield Aside(
        _(
            "You play by answering mails like this one. "
            "There is no account to make and nothing to install."
        )
    )


def _row(seat: SeatView, is_me: bool, say: Wording) -> tuple[str, str, None, bool]:
    name = say.gettext("%(name)s (you)", name=seat.name) if is_me else seat.name or "…"
    return name, say.seat_state(seat), None, is_me
