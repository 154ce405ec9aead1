"""Returning to the position before a move. The log keeps the moves that are made void."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from sqlmodel import col, select

from engine import Refusal
from service.matches import life_cycle, proposal, undoable
from service.matches.locked import LockedMatch
from service.matches.positions import history, position_of
from service.messages import events, notices
from service.store import EntryKind, LogEntry, MailKind, Seat


def has_seen_more(match: LockedMatch, seat: Seat) -> bool:
    """Whether anything hidden has been shown to this seat since the move that may go back."""
    since = select(LogEntry).where(
        LogEntry.match_id == match.row.id,
        LogEntry.kind == EntryKind.MOVE,
        col(LogEntry.number) >= seat.undoable,
    )
    return any(
        event["kind"] in match.position.game.uncovering and event["only"] in (None, seat.number)
        for entry in match.tx.session.exec(since)
        for event in entry.events
    )


def take_back(match: LockedMatch, seat: Seat) -> None:
    row, move = match.row, seat.undoable
    assert move
    plans = list(_secret_moves_since(match, move))
    earlier = position_of(match.tx.session, row, move - 1)
    undoable.close(match)
    proposal.close(match)
    match.log(events.TookBack(), seat)
    row.take_backs = [*(row.take_backs or ()), [move, row.last_entry]]
    match.set_position(replace(earlier, events=(), take_backs=len(row.take_backs)))
    seat.undoable, seat.news_from = None, row.last_entry
    life_cycle.update_prompts(match)
    for other, plan in plans:
        _make_again(match, other, plan)
    # Everyone, since no earlier mail can be answered with a move now.
    for each in match.people:
        if not each.resigned:
            match.notify(each, MailKind.NOTICE, notices.TakenBack(name=seat.name))


def _secret_moves_since(match: LockedMatch, move: int) -> Iterator[tuple[Seat, str]]:
    """Nobody may learn of a move that was not required, so it cannot bar a take-back."""
    steps = history(match.tx.session, match.row, match.position.game)
    for (_, before), (entry, _) in pairwise(steps):
        if entry.seat is None or entry.move is None:
            continue
        if entry.number > move and entry.seat not in before.waiting:
            yield match.players[entry.seat], entry.move


def _make_again(match: LockedMatch, seat: Seat, move: str) -> None:
    assert seat.number is not None
    if not seat.awaited:
        with suppress(Refusal):
            life_cycle.log_move(match, seat, *match.position.play(seat.number, move))
