"""From a stored match to the engine's position, by snapshot if possible and else by replay."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter, ValidationError
from sqlmodel import Session, col, select

from engine import Game, Json, Match, Setup
from engine.chance import digest
from engine.record import record_of
from engine.registry import game_named
from service.matches.decks import deck_text
from service.store import EntryKind, LogEntry, MatchRow


def game_of(session: Session, match: MatchRow) -> Game[Any, Any]:
    deck = match.deck and deck_text(session, match.deck)
    setup = Setup(len(match.players), match.seed, match.options, deck, match.rules)
    return game_named(match.game)(setup)


def position_of(session: Session, match: MatchRow, upto: int | None = None) -> Match:
    """The position of a match that has begun, now or as of log entry `upto`."""
    game = game_of(session, match)
    position = _from_snapshot(match, game) if upto is None or upto >= match.last_step else None
    if position is None:
        *_, (_, position) = history(session, match, game, upto)
    resigned = frozenset(number for number, seat in enumerate(match.players) if seat.resigned)
    take_backs = match.taken_back(match.last_entry if upto is None else upto)
    return replace(position, resigned=resigned, take_backs=len(take_backs))


def history(
    session: Session, match: MatchRow, game: Game[Any, Any], upto: int | None = None
) -> Iterator[tuple[LogEntry, Match]]:
    """Each entry that changed the position, with the position that it led to."""
    position = Match.start(game)
    for entry in _steps(session, match, upto):
        if entry.seat is not None and entry.move is not None:
            position, _ = position.play(entry.seat, entry.move)
        elif entry.kind == EntryKind.STOP:
            position = position.stop()
        yield entry, position


def keep_snapshot(match: MatchRow, position: Match) -> None:
    adapter, match.snapshot_format = _codec(position.game.state_type)
    match.snapshot = adapter.dump_json(position.state)
    match.last_step = match.last_entry


def record(session: Session, match: MatchRow) -> Json:
    assert match.ending
    moves = [
        {"seat": entry.seat, "move": entry.move} | _made_by(match, entry)
        for entry in _steps(session, match)
        if entry.kind == EntryKind.MOVE
    ]
    names = [seat.name for seat in match.players]
    return record_of(position_of(session, match), names, moves, match.ending)


def _made_by(match: MatchRow, move: LogEntry) -> Json:
    """A bot, a stand-in, or someone who later handed the seat over."""
    former = match.players[move.seat or 0].former or ()
    by = move.made_by or next(
        (each["name"] for each in former if move.number <= each["last"]), None
    )
    return {"by": by} if by else {}


def _steps(session: Session, match: MatchRow, upto: int | None = None) -> Sequence[LogEntry]:
    """Those that stood at entry `upto`, which is by default the last."""
    upto = match.last_entry if upto is None else upto
    steps = select(LogEntry).where(
        LogEntry.match_id == match.id, LogEntry.kind != EntryKind.SERVICE, LogEntry.number <= upto
    )
    void = match.taken_back(upto)
    entries = session.exec(steps.order_by(col(LogEntry.number)))
    return [entry for entry in entries if not any(entry.number in each for each in void)]


def _from_snapshot(match: MatchRow, game: Game[Any, Any]) -> Match | None:
    adapter, shape = _codec(game.state_type)
    if match.snapshot is None or match.snapshot_format != shape:
        return None
    try:
        return Match(game, _decoded(adapter, match.snapshot))
    except ValidationError:
        return None


@lru_cache(maxsize=16)  # every mail of a turn shows the same state, which nothing can change
def _decoded(adapter: TypeAdapter[Any], snapshot: bytes) -> Any:
    return adapter.validate_json(snapshot)


@cache
def _codec(state_type: type) -> tuple[TypeAdapter[Any], str]:
    """A snapshot is used only if this release wrote it, for a state of the same shape."""
    adapter: TypeAdapter[Any] = TypeAdapter(state_type)
    shape = json.dumps([version("ghostpost"), adapter.json_schema()])
    return adapter, digest(shape)[:12]
