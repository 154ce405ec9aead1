"""A mail's subject and both its parts.

`templates/mail/letter.txt` says everything once, as blocks. Each of the two frames then sets the
same blocks in its own way, so the parts cannot disagree.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple, Protocol

from engine import GAMES
from service.render.environment import environment, game_templates
from service.render.outline import Outline
from service.render.wording import Wording
from service.views.mail import MailView


class Links(Protocol):
    address: str

    def web(self, route: str, key: str | None) -> str | None:
        """The route with the key in place of its `{}`. `None` with no key, or no public web."""

    def reply(self, command: str, token: str | None = None) -> str:
        """A `mailto:` link that answers this mail, or the one with this token."""


class Rendered(NamedTuple):
    subject: str
    text: str
    html: str


class Pen:
    """Notes each call, such as `pen.heading("Scores")`, for the frames' macro of that name."""

    def __init__(self) -> None:
        self._blocks: list[tuple[str, tuple[Any, ...]]] = []

    def __getattr__(self, macro: str) -> Callable[..., str]:
        return partial(self._note, macro)

    def _note(self, macro: str, *args: Any) -> str:
        if args[0]:
            self._blocks.append((macro, args))
        return ""

    def set_in(self, frame: Any) -> list[str]:
        return [getattr(frame, macro)(*args) for macro, args in self._blocks]


def render_mail(post: MailView, links: Links) -> Rendered:
    say = Wording(post.language, post.zone, post.now)
    outline = Outline(post, say)
    game = game_templates(post.view.game, post.language) if post.view else None
    headlines, letter, text, html = _templates(post.language)
    headline = _one_line(headlines.headline(outline, say))
    subject = _one_line(headlines.subject(headline, outline, say))
    body, foot = Pen(), Pen()
    letter.body(body, outline, say, links, game)
    letter.foot(foot, outline, links)
    masthead = game.words.title() if game else "Ghostpost"
    return Rendered(
        subject,
        text.frame(masthead, headline, body.set_in(text), foot.set_in(text)),
        str(html.frame(masthead, headline, body.set_in(html), foot.set_in(html))),
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())


@cache
def _templates(language: str) -> list[Any]:
    names = ("headlines.txt", "letter.txt", "frame.txt", "frame.html")
    jinja = environment(language)
    return [jinja.get_template(f"mail/{name}").make_module({"GAMES": GAMES}) for name in names]
