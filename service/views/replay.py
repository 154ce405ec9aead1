"""A match step by step, as one reader was allowed to see it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlmodel import Session

from engine import Match
from service.matches.positions import game_of, history
from service.store import MatchRow
from service.views.match import LogLine, MatchView
from service.views.scene import Scene


@dataclass(frozen=True)
class Replay:
    """`step` counts from 0 to `last`, over only the steps that the reader may know of."""

    step: int
    last: int
    scene: Scene
    lines: Sequence[LogLine]
    # The scores after each step at which they were public.
    scores: dict[int, list[int]]


def replay_of(session: Session, match: MatchRow, view: MatchView, step: int) -> Replay:
    """A `step` out of range gives the nearest one."""
    assert view.scene
    reader = view.scene.me
    steps = list(_known_steps(session, match, reader))
    step = max(0, min(step, len(steps) - 1))
    entry, position = steps[step]
    resigned = frozenset(number for number, seat in enumerate(view.seats) if seat.resigned)
    scene = Scene.of(
        replace(position, resigned=resigned), view.scene.names, reader, position.events
    )
    scores = {number: each.scores for number, (_, each) in enumerate(steps)}
    return Replay(
        step=step,
        last=len(steps) - 1,
        scene=replace(scene, prompt=None),
        lines=[line for line in view.log if line.entry == entry],
        scores={number: each for number, each in scores.items() if each is not None},
    )


def _known_steps(
    session: Session, match: MatchRow, reader: int | None
) -> Iterator[tuple[int, Match]]:
    """Even the number of steps must not tell that somebody changed a seal."""
    before = None
    game = game_of(session, match)
    for entry, position in history(session, match, game):
        if (
            before is None
            or any(event.visible_to(reader) for event in position.events)
            or position.view(reader) != before.view(reader)
        ):
            yield entry.number, position
        before = position
