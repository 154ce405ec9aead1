"""A mail's subject and both its parts.

The other modules here say everything once, as blocks. Each of the two frames in templates/mail
then lays out the same blocks, so the plain part and the HTML part cannot disagree.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from service.render.environment import macros
from service.render.mail.blocks import Block, Links, Veil
from service.render.mail.body import body, foot
from service.render.mail.subject import headline, subject
from service.render.wording import Wording
from service.views.mail import MailView

# Lock screens and lists of mail show about 150 characters.
_PREVIEW = 160


class Rendered(NamedTuple):
    subject: str
    text: str
    html: str


def render_mail(mail: MailView, links: Links) -> Rendered:
    say = Wording(mail.language, mail.zone, mail.now)
    masthead = mail.club.name if mail.club else "Ghostpost"
    if mail.view:
        masthead = say.game(mail.view.game).title()
        masthead += f" · {say.title(mail.view)}" if mail.view.title else ""
    news = _one_line(headline(mail, say))
    top, bottom = list(body(mail, say, links)), list(foot(mail, say, links))

    def in_frame(name: str) -> str:
        frame = macros(f"mail/{name}", mail.language)
        parts = _laid_out([*top, *bottom], frame, f"{news} {masthead}")
        return str(frame.frame(masthead, news, parts[: len(top)], parts[len(top) :]))

    title = _one_line(subject(news, mail, say))
    return Rendered(title, in_frame("frame.txt"), in_frame("frame.html"))


def _laid_out(blocks: Iterable[Block], frame: Any, title: str) -> list[str]:
    parts: list[str] = []
    is_veiled = False
    for block in blocks:
        values = list(block.values().values())
        if isinstance(block, Veil):
            parts.append("" if is_veiled else frame.veil(_PREVIEW, " ".join([title, *parts])))
            is_veiled = True
        else:
            parts.append(getattr(frame, block.kind.replace("-", "_"))(*values) if values[0] else "")
    return parts


def _one_line(text: str) -> str:
    return " ".join(text.split())
