"""All that a mail says, in order."""

from service.messages import notices, refusals
from service.render.environment import game_templates
from service.render.mail import help, lobby, my_matches, position, questions
from service.render.mail.blocks import (
    Alert,
    Blocks,
    Buttons,
    Footnote,
    GamePart,
    LinkRow,
    Links,
    Paragraph,
    with_links,
)
from service.render.wording import Wording
from service.store import MailKind
from service.text.normalize import clip
from service.views.mail import MailView

_LONGEST_ECHO = 400


def body(mail: MailView, say: Wording, links: Links) -> Blocks:
    view = mail.view
    yield from _notices(mail, say, links)
    yield from _secret_links(mail, say, links)
    if view and lobby.is_shown(mail):
        yield from lobby.lobby(mail, view, say, links)
    elif view and position.is_shown(mail):
        yield from position.position(mail, view, say, links)
    elif view and view.scene:
        yield from position.talk(view, say)
    if view and mail.has(notices.Begun):
        yield from lobby.terms(view, say)
    if mail.has(notices.Help):
        yield from help.commands(mail, say, links)
    if view and mail.has(notices.Rules):
        game = game_templates(view.game, say.language)
        yield GamePart(game.mail_text.rules(), game.mail_html.rules())
    if mail.has(notices.Status) or mail.kind == MailKind.DIGEST:
        yield from my_matches.listing(mail, say, links)


def foot(mail: MailView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    yield LinkRow(
        with_links(
            (_("My seat"), links.web("/s/{}", mail.seat_token)),
            (_("How to play"), links.web("/rules/{}", mail.view.game if mail.view else None)),
            (_("Unsubscribe"), links.web("/u/{}", mail.unsubscribe_token)),
        )
    )
    yield Footnote(
        _(
            "Reply with “help” for all that you can say, or with “stop” for no more mail. "
            "This mail is yours alone, so do not forward it."
        )
    )


def _notices(mail: MailView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    for notice in mail.notices:
        words = say.notice(notice, mail.view)
        if isinstance(notice, notices.Refused):
            line = clip(notice.line, _LONGEST_ECHO)
            yield Alert(words, line and _("We read: “%(line)s”", line=line))
        else:
            yield Paragraph(words)
        yield from questions.about(notice, mail, say, links)
    if mail.kind == MailKind.REFUSAL and (refused := mail.first(notices.Refused)):
        needs_a_prompt = mail.refuses_move or refused.rule == refusals.NoMatch.kind
        if mail.prompt or not needs_a_prompt:
            yield Paragraph(_("You can answer this mail to try again."))


def _secret_links(mail: MailView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    if mail.confirm_token:
        yield Paragraph(_("To agree, reply with “yes”. Otherwise, just ignore this mail."))
        on_the_web = _("Confirm on the web"), links.web("/c/{}", mail.confirm_token)
        yield Buttons([on_the_web, (_("Confirm by mail"), links.reply("yes"))])
    if mail.sign_in_token:
        yield Paragraph(
            _(
                "This link opens all your matches and settings, so keep it to yourself. "
                "If you did not ask for it, ignore this mail."
            )
        )
        yield Buttons([(_("Open my matches"), links.web("/in/{}", mail.sign_in_token))])
