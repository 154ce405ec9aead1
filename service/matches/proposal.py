"""A proposal to stop. It holds for one position, since that is what its players agreed to."""

from sqlmodel import col, select

from service.matches.locked import LockedMatch
from service.matches.positions import position_of
from service.messages import events
from service.store import EntryKind, LogEntry, MatchRow, Seat


def is_open(match: LockedMatch) -> bool:
    return any(seat.wants_end for seat in match.players)


def undecided(match: MatchRow) -> list[Seat]:
    return [seat for seat in match.players if not (seat.wants_end or seat.plays_itself)]


def close(match: LockedMatch) -> list[Seat]:
    """Returns those who had agreed."""
    agreed = [seat for seat in match.players if seat.wants_end]
    for seat in agreed:
        seat.wants_end = False
    return agreed


def play_on(match: LockedMatch, seat: Seat) -> None:
    if close(match):
        match.log(events.PlaysOn(), seat)


def has_closed_since(match: LockedMatch, entry: int) -> bool:
    later = _entries_since(match, entry, EntryKind.SERVICE)
    return any(event["kind"] == events.PlaysOn.kind for each in later for event in each.events)


def has_missed_a_turn(match: LockedMatch, seat: Seat, entry: int) -> bool:
    """Whether moves that are not this player's own have led to a new turn since that entry.

    Seals change nothing until the last is in, and nobody may learn that one was changed.
    """
    moves = _entries_since(match, entry, EntryKind.MOVE)
    is_own = all(move.seat == seat.number and not move.made_by for move in moves)
    if is_own and match.row.taken_back(entry) == match.row.taken_back(match.row.last_entry):
        return False
    then = position_of(match.tx.session, match.row, entry).prompts if entry else {}
    now = match.position.prompts
    return any(each not in then or then[each].key != now[each].key for each in now)


def _entries_since(match: LockedMatch, entry: int, kind: EntryKind) -> list[LogEntry]:
    later = select(LogEntry).where(
        LogEntry.match_id == match.row.id, col(LogEntry.number) > entry, LogEntry.kind == kind
    )
    return list(match.tx.session.exec(later))
