"""The few lines that answer an accepted move."""

from itertools import accumulate

from service.messages import notices
from service.render.mail import position, teaching
from service.render.mail.blocks import Aside, BesideButton, Blocks, Links, Paragraph, Veil
from service.render.wording import Wording
from service.store import MailKind
from service.views.mail import MailView
from service.views.match import MatchView

# A move can set off a long story. The next turn mail tells all of it.
_MOST_SENTENCES = 3
_MOST_WORDS = 48
_MOST_WORDS_BESIDE_A_PROMPT = 25


def is_shown(mail: MailView) -> bool:
    return mail.kind == MailKind.RECEIPT and mail.has(notices.Moved) and not position.is_shown(mail)


def receipt(mail: MailView, view: MatchView, say: Wording, links: Links) -> Blocks:
    assert view.scene
    story = Paragraph(_story(mail, view, say))
    who_is_next = position.who_moves(mail, view, say, links)
    if position.has_secrets(view, say):
        yield from (who_is_next, Veil(), story)
    else:
        yield from (story, who_is_next)
    if mail.prompt:
        is_plain = notices.is_plain_receipt(mail.notices)
        how = teaching.brief_how(view.scene, say).text if is_plain else ""
        yield Aside(say.sentences(say.game(view.game).ask(view.scene), how))


def opt_out(mail: MailView, say: Wording, links: Links) -> Blocks:
    """Not in a receipt with more to say, which is sent even when receipts are off."""
    _ = say.gettext
    if is_shown(mail) and notices.is_plain_receipt(mail.notices):
        yield BesideButton(
            _("To do without these, reply “set receipts off”."),
            (_("No more receipts"), links.reply("set receipts off")),
        )


def _story(mail: MailView, view: MatchView, say: Wording) -> str:
    """The move is the game's last entry, since the mail shows the match as the move left it."""
    moved = mail.first(notices.Moved)
    assert moved
    entry = max((line.entry for line in view.log if line.of_game), default=None)
    lines = (say.line(line, view) for line in view.log if line.entry == entry)
    told = [line for line in lines if line][:_MOST_SENTENCES]
    most = _MOST_WORDS_BESIDE_A_PROMPT if mail.prompt else _MOST_WORDS
    fitting = sum(count <= most for count in accumulate(len(line.split()) for line in told))
    return say.sentences(*told[:fitting]) or say.notice(moved, view)
