"""All that a mail says, in order."""

from service.messages import notices, refusals
from service.render.environment import game_templates
from service.render.mail import (
    club,
    help,
    lobby,
    my_matches,
    position,
    questions,
    receipt,
    teaching,
)
from service.render.mail.blocks import (
    Alert,
    Aside,
    Blocks,
    Buttons,
    Footnote,
    GamePart,
    LinkRow,
    Links,
    Paragraph,
    Veil,
    with_links,
)
from service.render.wording import Wording
from service.store import MailKind
from service.text.normalize import clip
from service.views.mail import MailView
from service.views.match import MatchView

_LONGEST_ECHO = 400
# These repeat what the player wrote.
_ECHOES = (
    *(notices.Refused, notices.Tried, notices.TriedInVain, notices.DidYouMean),
    *(notices.Moved, notices.NotPassedOn),
)


def body(mail: MailView, say: Wording, links: Links) -> Blocks:
    view = mail.view
    if view and receipt.is_shown(mail):
        yield from receipt.receipt(mail, view, say, links)
    yield from _notices(mail, say, links)
    yield from _secret_links(mail, say, links)
    if view and lobby.is_shown(mail):
        yield from lobby.lobby(mail, view, say, links)
    elif view and position.is_shown(mail):
        yield from position.position(mail, view, say, links)
    elif view and view.scene:
        yield from _without_a_position(mail, view, say, links)
    if view and mail.has(notices.Begun):
        yield from lobby.terms(view, say)
    if mail.club:
        yield from club.club(mail, mail.club, say, links)
    if mail.has(notices.Help):
        yield from help.commands(mail, say, links)
    if view and mail.has(notices.Rules):
        game = game_templates(view.game, say.language)
        yield GamePart(game.mail_text.rules(), game.mail_html.rules())
    if mail.has(notices.Status) or (mail.kind == MailKind.DIGEST and not mail.club):
        yield from my_matches.listing(mail, say, links)


def foot(mail: MailView, say: Wording, links: Links) -> Blocks:
    _, is_brief = say.gettext, receipt.is_shown(mail)
    commands = "" if is_brief else _("Reply “help” for commands, “stop” for no more mail.")
    yield Footnote(say.sentences(commands, _("Do not forward this: its links are yours.")))
    game = mail.view.game if mail.view and not is_brief else None
    choices = with_links(
        (_("My seat"), links.web("/s/{}", mail.seat_token)),
        (_("The club’s page"), links.web("/club/{}", mail.club.token if mail.club else None)),
        (_("How to play"), links.web("/rules/{}", game)),
        (_("Unsubscribe page"), links.web("/u/{}", mail.unsubscribe_token)),
    )
    if choices:
        yield from (Veil(), LinkRow(choices))


def _without_a_position(mail: MailView, view: MatchView, say: Wording, links: Links) -> Blocks:
    assert view.scene
    if mail.found_no_move and mail.prompt and not mail.has(notices.Help):
        yield from teaching.how_to_move(view.scene, say, links)
    yield from position.talk(view, say)
    yield from receipt.opt_out(mail, say, links)


def _notices(mail: MailView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    for notice in mail.notices:
        if isinstance(notice, notices.Moved) and _story_is_told(mail):
            continue
        if _may_be_secret(notice, mail, say):
            yield Veil()
        words = say.notice(notice, mail.view)
        # Words that were held back are shown further down.
        is_chat = mail.found_no_move and mail.has(notices.NotPassedOn)
        if isinstance(notice, notices.Refused) and not is_chat:
            line = clip(notice.line, _LONGEST_ECHO)
            yield Alert(words, line and _("We read: “%(line)s”", line=line))
        else:
            yield Paragraph(words)
        yield from questions.about(notice, mail, say, links)
    if mail.kind == MailKind.REFUSAL and (refused := mail.first(notices.Refused)):
        needs_a_prompt = mail.refuses_move or refused.rule == refusals.NoMatch.kind
        if (mail.prompt or not needs_a_prompt) and not mail.found_no_move:
            yield Aside(_("You can answer this mail to try again."))


def _story_is_told(mail: MailView) -> bool:
    return receipt.is_shown(mail) or mail.kind != MailKind.RECEIPT


def _may_be_secret(notice: notices.Notice, mail: MailView, say: Wording) -> bool:
    """All that a player writes counts as secret, except a move in a game with no secrets."""
    if not isinstance(notice, _ECHOES):
        return False
    if isinstance(notice, notices.Refused) and not notice.line:
        return False
    is_a_move = not isinstance(notice, notices.NotPassedOn) and (
        mail.refuses_move or not isinstance(notice, notices.Refused)
    )
    return not is_a_move or mail.view is None or position.has_secrets(mail.view, say)


def _secret_links(mail: MailView, say: Wording, links: Links) -> Blocks:
    _ = say.gettext
    if mail.has(notices.TakeBackAsked):
        answers = (_("Allow it"), links.reply("yes")), (_("Let it stand"), links.reply("no"))
        yield from (Veil(), Buttons(answers))
    elif mail.confirm_token:
        yield Paragraph(_("To agree, reply with “yes”. Otherwise, just ignore this mail."))
        on_the_web = _("Confirm on the web"), links.web("/c/{}", mail.confirm_token)
        yield from (Veil(), Buttons([on_the_web, (_("Confirm by mail"), links.reply("yes"))]))
    if mail.sign_in_token:
        yield Paragraph(
            _(
                "This link opens all your matches and settings, so keep it to yourself. "
                "If you did not ask for it, ignore this mail."
            )
        )
        yield Veil()
        yield Buttons([(_("Open my matches"), links.web("/in/{}", mail.sign_in_token))])
