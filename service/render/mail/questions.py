"""The parts of a mail that one word or tap answers: which move was meant, and what to pass on."""

from service.commands import LETTERS
from service.messages import notices
from service.render.mail.blocks import Aside, Blocks, Buttons, Callout, Links, Paragraph
from service.render.wording import Wording
from service.text.normalize import clip
from service.views.mail import MailView

_LONGEST_ECHO = 60


def about(notice: notices.Notice, mail: MailView, say: Wording, links: Links) -> Blocks:
    """What follows the notice's own sentence."""
    match notice:
        case notices.DidYouMean():
            yield from _choices(notice, mail, say, links)
        case notices.Tried(choice=choice) if mail.prompt:
            yield Buttons([(say.gettext("Make this move"), links.reply(choice["move"]))])
            if _yes_is_for(notice, mail):
                yield Aside(say.gettext("Or just reply with “yes”."))
        case notices.NotPassedOn(can_share=True):
            yield from _offer_to_share(notice, mail, say, links)


def _choices(question: notices.DidYouMean, mail: MailView, say: Wording, links: Links) -> Blocks:
    _, is_only_one = say.gettext, len(question.choices) == 1
    for letter, choice in zip(LETTERS, question.choices, strict=False):
        move = _("“%(command)s”", command=choice["move"])
        preview = say.preview(choice, mail.scene) if mail.scene else ""
        yield Callout(move if is_only_one else f"({letter}) {move}", preview)
        label = _("That is what I meant") if is_only_one else _("I meant %(letter)s", letter=letter)
        yield Buttons([(label, links.reply(choice["move"]))])
    if not _yes_is_for(question, mail):
        yield Paragraph(_("Reply with the one that you mean."))
    elif is_only_one:
        yield Paragraph(_("If so, reply with “yes”. If not, write what you meant."))
    else:
        yield Paragraph(_("Reply with its letter, or write what you meant."))


def _offer_to_share(
    held: notices.NotPassedOn, mail: MailView, say: Wording, links: Links
) -> Blocks:
    _ = say.gettext
    word = say.verb("yes" if _yes_is_for(held, mail) else "share")
    text = clip(held.text, _LONGEST_ECHO)
    yield Aside(_("To share “%(text)s”, reply with “%(word)s”.", text=text, word=word))
    yield Buttons(
        [
            (_("Pass them on"), links.reply(say.verb("share"))),
            (_("Always pass on"), links.reply("share\r\nset talk on")),
        ]
    )


def _yes_is_for(notice: notices.Notice, mail: MailView) -> bool:
    return not mail.confirm_token and notices.awaiting_yes(mail.notices) is notice
