"""What a mail is made of. Each frame in templates/mail has a macro for each block."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from service.messages.tagged import Tagged

Choice = tuple[str, str | None]
"""A label and its link. A site with no public web has no link to a page."""


class Links(Protocol):
    address: str

    def web(self, route: str, key: str | None) -> str | None:
        """The route with the key in place of its `{}`. `None` with no key, or no public web."""

    def reply(self, command: str, token: str | None = None) -> str:
        """A `mailto:` link that answers this mail, or the one with this token."""


class Block(Tagged):
    """One whose first field is empty is left out."""


Blocks = Iterator[Block]


class Veil(Block):
    """What follows may be secret, so it must lie beyond what a lock screen shows of the mail."""


class Heading(Block):
    text: str


class Paragraph(Block):
    text: str


class Lead(Block):
    text: str


class BesideButton(Block):
    text: str
    choice: Choice


class Aside(Block):
    text: str


class Footnote(Block):
    text: str


class Callout(Block):
    lead: str
    more: str


class Alert(Block):
    reason: str
    line: str


class Bullets(Block):
    lines: Sequence[str]


class Players(Block):
    """Each row is a name, a few words beside it, any points, and whether it is the reader's."""

    rows: Sequence[tuple[str, str, int | str | None, bool]]


class Scoreline(Block):
    """The same rows as `Players`, in less room."""

    rows: Sequence[tuple[str, str, int | None, bool]]


class Commands(Block):
    """Each row is an example and what it does."""

    rows: Sequence[tuple[str, str]]


class Buttons(Block):
    choices: Sequence[Choice]


class LinkRow(Block):
    choices: Sequence[Choice]


class Link(Block):
    address: str
    label: str


class Figure(Block):
    value: str | None
    label: str


class ListedMatch(Block):
    title: str
    state: str
    choices: Sequence[Choice]


class GamePart(Block):
    """What the game's own templates have laid out. It is left out if it has no text."""

    text: str
    html: str


def with_links(*choices: Choice) -> list[Choice]:
    return [choice for choice in choices if choice[1]]
