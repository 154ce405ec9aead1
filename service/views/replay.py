"""A match step by step, as one reader was allowed to see it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise

from sqlmodel import Session

from engine import Json, Match
from service.matches.positions import game_of, history
from service.messages import events
from service.store import LogEntry, MatchRow, Status
from service.views.match import LogLine, MatchView
from service.views.scene import Scene

History = Sequence[tuple[LogEntry, Match]]

_LEAVING = (events.Resigned, events.Forfeit)


@dataclass(frozen=True)
class Advice:
    """What the hard bot would have played in the reader's place, with what they could see."""

    scene: Scene
    choice: Json
    was_played: bool


@dataclass(frozen=True)
class Replay:
    """`step` counts from 0 to `last`, over the steps that have something to tell the reader."""

    step: int
    scene: Scene
    resigned: frozenset[int]
    # By step.
    lines: Sequence[Sequence[LogLine]]
    # The scores after each step at which they were public.
    scores: dict[int, list[int]]
    advice: Advice | None

    @property
    def last(self) -> int:
        return len(self.lines) - 1


def replay_of(
    session: Session,
    match: MatchRow,
    view: MatchView,
    step: int,
    is_told: Callable[[LogLine], bool],
) -> Replay:
    """A `step` out of range gives the nearest one."""
    assert view.scene
    played = list(history(session, match, game_of(session, match)))
    lines, positions = zip(*_steps(played, view.log, is_told), strict=True)
    step = max(0, min(step, len(lines) - 1))
    is_advised = view.status == Status.FINISHED and lines[step]
    *before, now = ([line.event for line in each if line.of_game] for each in lines[: step + 1])
    earlier = [event for each in before for event in each]
    scene = Scene.of(positions[step], view.scene.names, view.scene.me, now, earlier)
    scores = {number: position.scores for number, position in enumerate(positions)}
    return Replay(
        step=step,
        scene=replace(scene, prompt=None),
        resigned=positions[step].resigned,
        lines=lines,
        scores={number: each for number, each in scores.items() if each is not None},
        advice=_advice(played, lines[step][0].entry, scene) if is_advised else None,
    )


def _advice(played: History, number: int, scene: Scene) -> Advice | None:
    """For the log entry with this number, if it is a move that the reader made."""
    for (_, before), (entry, _) in pairwise(played):
        is_mine = entry.seat == scene.me and not entry.made_by
        if entry.number == number and scene.me is not None and is_mine:
            choice = before.check(scene.me, before.bot_move(scene.me))
            then = Scene.of(before, scene.names, scene.me, ())
            return Advice(then, asdict(choice), was_played=choice.move == entry.move)
    return None


def _steps(
    played: History, log: Sequence[LogLine], is_told: Callable[[LogLine], bool]
) -> Iterator[tuple[list[LogLine], Match]]:
    """The start, then only the entries that are told, so that counting shows no change of seal."""
    after = {entry.number: each for entry, each in played}
    told: dict[int, list[LogLine]] = defaultdict(list, {min(after): []})
    for line in (each for each in log if not each.is_taken_back):
        if line.is_a(events.StandIn, *_LEAVING) or (line.of_game and is_told(line)):
            told[line.entry].append(line)
    resigned: frozenset[int] = frozenset()
    for entry, lines in told.items():
        resigned |= {line.event.data["seat"] for line in lines if line.is_a(*_LEAVING)}
        # A resignation leaves the table as it was, and the last step shows it as it is now.
        shown = max(after) if entry == max(told) else entry
        position = after[max(number for number in after if number <= shown)]
        yield lines, replace(position, resigned=resigned)
