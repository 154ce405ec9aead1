"""Which lines of the log a match's page shows, and which of them it puts at the top as news."""

from collections.abc import Sequence
from dataclasses import dataclass

from service.messages import events
from service.views.log_entries import LATEST_LINES
from service.views.match import LogLine, MatchView

_MOST_NEWS = 40


@dataclass(frozen=True)
class ShownLog:
    events: Sequence[LogLine]
    talk: Sequence[LogLine]
    has_more: bool
    # Since the reader's last move: what stand-ins did for them, and talk since they last spoke.
    stand_ins: Sequence[LogLine]
    unanswered: Sequence[LogLine]
    # A page reads only the latest talk. If all of that is unanswered, there may be more.
    has_more_unanswered: bool


def shown_log(view: MatchView, is_whole: bool) -> ShownLog:
    happened, talk = _events_and_talk(view.log)
    new_events, new_talk = _events_and_talk(view.news if view.me else ())
    most_events = max(LATEST_LINES, min(len(new_events), _MOST_NEWS))
    said = [line for line in new_talk if line.is_a(events.Say)]
    answered = max((at + 1 for at, line in enumerate(said) if _is_mine(line, view)), default=0)
    return ShownLog(
        events=happened if is_whole else happened[-most_events:],
        talk=talk if is_whole else talk[-LATEST_LINES:],
        has_more=not is_whole and (len(happened) > most_events or len(talk) > LATEST_LINES),
        stand_ins=[it for it in new_events if it.is_a(events.StandIn) and _is_mine(it, view)],
        unanswered=said[answered:],
        has_more_unanswered=len(new_talk) > LATEST_LINES and not answered,
    )


def _events_and_talk(lines: Sequence[LogLine]) -> tuple[list[LogLine], list[LogLine]]:
    happened: list[LogLine] = []
    talk: list[LogLine] = []
    for line in lines:
        (talk if line.is_a(events.Say, events.Note) else happened).append(line)
    return happened, talk


def _is_mine(line: LogLine, view: MatchView) -> bool:
    return view.me is not None and line.event.data["seat"] == view.me.number
