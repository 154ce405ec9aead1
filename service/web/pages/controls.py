"""What a game's table is given for tapping a move together."""

from dataclasses import dataclass
from urllib.parse import urlencode

from markupsafe import Markup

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
    path: str
    prompt: str
    revision: int

    def tap(self, draft: str) -> str:
        """A draft names its prompt, so that it is never carried into a later turn."""
        return f"{self.path}?{urlencode({'prompt': self.prompt, 'draft': draft})}#table"

    def confirm(self, move: str, label: str) -> Markup:
        return _CONFIRM.format(**vars(self), move=move, label=label)
