"""Which sections a mail has, and how much of the log and the talk fits in it."""

from collections.abc import Sequence
from typing import NamedTuple

from engine import Json
from service.commands import read_command
from service.render.wording import Wording
from service.store import MailKind, Status
from service.views.mail import MailView
from service.views.match import LogLine

# These keep the longest mail under the size at which Gmail clips it.
_MOST_NEWS = 50
_MOST_TALK = 20
_MOST_TALK_CHARACTERS = 3000
_MOST_MATCHES = 60
_MOST_MATCHES_BESIDE_A_POSITION = 12

_ABOUT_THE_POSITION = (
    MailKind.TURN,
    MailKind.REVEAL,
    MailKind.REMINDER,
    MailKind.RECEIPT,
    MailKind.RESULT,
)
_ABOUT_THE_LOBBY = {"joined", "guest-added", "guest-answered", "not-invited", "status", "help"}


class Excerpt(NamedTuple):
    """The latest lines, and whether earlier ones were left out."""

    lines: Sequence[str]
    is_cut: bool


class Outline:
    def __init__(self, post: MailView, say: Wording) -> None:
        self.post, self.view, self._say = post, post.view, say
        self.me = post.view.me if post.view else None
        self.scene = post.view.scene if post.view else None
        self.prompt = self.scene.prompt if self.scene else None
        self.kinds = {remark["kind"] for remark in post.remarks}
        self.remarks = [remark for remark in post.remarks if not self._is_overtaken(remark)]
        self.refusal = self.first("refused")
        self.refuses_move = bool(self.refusal and not read_command(self.refusal["line"], None))
        self.shows_position = bool(self.scene) and self._shows_position()
        self.shows_lobby = bool(self.view and self.view.status == Status.INVITING) and (
            post.kind != MailKind.NOTICE or bool(self.kinds & _ABOUT_THE_LOBBY)
        )

    def first(self, kind: str) -> Json | None:
        return next((remark for remark in self.remarks if remark["kind"] == kind), None)

    def others(self) -> list[str]:
        sitters = self.view.seats if self.view else ()
        mine = self.me and self.me.number
        return [sitter.name for sitter in sitters if sitter.name and sitter.number != mine]

    def news(self) -> Excerpt:
        lines = [line for line in self._log() if not _is(line, "say", "note")]
        return Excerpt(self._worded(lines[-_MOST_NEWS:]), len(lines) > _MOST_NEWS)

    def talk(self, kind: str) -> Excerpt:
        lines = [line for line in self._log() if _is(line, kind)]
        kept = lines[-_MOST_TALK:]
        while sum(len(line.event.data["text"]) for line in kept) > _MOST_TALK_CHARACTERS:
            del kept[0]
        return Excerpt(self._worded(kept), len(kept) < len(lines))

    @property
    def shows_news(self) -> bool:
        """Another go at the same turn needs the position again, but not how it came about."""
        return self._is_about_the_position() or bool(
            self.refusal and self.refusal["rule"] == "stale"
        )

    @property
    def most_matches(self) -> int:
        return _MOST_MATCHES_BESIDE_A_POSITION if self.shows_position else _MOST_MATCHES

    def _shows_position(self) -> bool:
        wants_another_go = self.refuses_move or bool(self.kinds & {"tried", "tried-in-vain"})
        return self._is_about_the_position() or (wants_another_go and self.prompt is not None)

    def _is_about_the_position(self) -> bool:
        calls_for_it = self.kinds & {"begun", "moved", "status"}
        return self.post.kind in _ABOUT_THE_POSITION or bool(calls_for_it)

    def _is_overtaken(self, remark: Json) -> bool:
        """Whether a later step of the same transaction has made it untrue."""
        overtaken_by = {"tried": "moved", "rematch": "begun", "guest-added": "not-invited"}
        return overtaken_by.get(remark["kind"]) in self.kinds

    def _log(self) -> Sequence[LogLine]:
        return self.view.log if self.view else ()

    def _worded(self, lines: Sequence[LogLine]) -> list[str]:
        view = self.view
        return [words for line in lines if view and (words := self._say.line(line, view))]


def _is(line: LogLine, *kinds: str) -> bool:
    return not line.of_game and line.event.kind in kinds
