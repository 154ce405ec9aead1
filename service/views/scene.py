"""What one reader may see of one position. Templates get this, never a state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine import Event, Json, Match, Prompt


@dataclass(frozen=True)
class Scene:
    """`me` is the reader's seat, or `None` for a spectator.

    `events` are those that the reader may see, from their last move on, oldest first. `earlier`
    are those before, as far back as the page or mail tells the log.
    """

    game: str
    options: Mapping[str, str]
    names: Sequence[str]
    me: int | None
    view: Json
    prompt: Prompt | None
    waiting: Sequence[int]
    scores: Sequence[int] | None
    winners: Sequence[int]
    over: bool
    events: Sequence[Event]
    earlier: Sequence[Event] = ()

    @classmethod
    def of(
        cls,
        match: Match,
        names: Sequence[str],
        me: int | None,
        events: Sequence[Event],
        earlier: Sequence[Event] = (),
    ) -> "Scene":
        return cls(
            game=match.game.id,
            options=match.game.chosen,
            names=names,
            me=me,
            view=match.view(me),
            prompt=None if me is None else match.prompts.get(me),
            waiting=match.waiting,
            scores=match.scores,
            winners=match.winners,
            over=match.over,
            events=[event for event in events if event.visible_to(me)],
            earlier=[event for event in earlier if event.visible_to(me)],
        )
