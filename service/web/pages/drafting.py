"""What a seat's page needs for tapping a move together."""

from dataclasses import dataclass, field
from urllib.parse import urlencode

from flask import request
from markupsafe import Markup
from sqlmodel import Session

from engine import Json
from service.inbox.queue import LONGEST_MOVE
from service.matches.positions import position_of
from service.store import Seat
from service.views.match import MatchView
from service.web.pages.lookup import seat_path

_CONFIRM = Markup(
    '<form class="confirm" method="post" action="{path}">'
    '<input type="hidden" name="prompt" value="{prompt}">'
    '<input type="hidden" name="revision" value="{revision}">'
    '<input type="hidden" name="move" value="{move}">'
    '<button class="button primary">{label}</button>'
    "</form>"
)


@dataclass(frozen=True)
class Controls:
    """For a game's templates. Its script gets the same two from templates/static/drafting.js."""

    path: str
    prompt: str
    revision: int

    def tap(self, draft: str) -> str:
        """A draft names its prompt, so that it is never carried into a later turn."""
        return f"{self.path}?{urlencode({'prompt': self.prompt, 'draft': draft})}#table"

    def confirm(self, move: str, label: str) -> Markup:
        return _CONFIRM.format(**vars(self), move=move, label=label)


@dataclass(frozen=True)
class Drafting:
    """The defaults are those of a reader with no prompt."""

    draft: str = ""
    hints: Json = field(default_factory=dict)
    controls: Controls | None = None
    # The prompt for which the address holds a draft, if that prompt has closed.
    stale_prompt: str | None = None


def drafting_at(session: Session, seat: Seat, view: MatchView) -> Drafting:
    prompt = view.scene.prompt if view.scene else None
    drafted_for = request.args.get("prompt")
    stale = None if prompt and drafted_for == prompt.key else drafted_for
    if prompt is None:
        return Drafting(stale_prompt=stale)
    draft = "" if stale else request.args.get("draft", "")[:LONGEST_MOVE]
    hints = position_of(session, seat.match).hints(prompt.seat, draft)
    return Drafting(draft, hints, Controls(seat_path(seat), prompt.key, seat.revision), stale)
