"""Which move may still be taken back, and who has agreed to that."""

from service.matches.locked import LockedMatch
from service.messages import events, notices
from service.store import MailKind, MatchRow, Seat


def asker(match: MatchRow) -> Seat | None:
    """The seat whose request is open."""
    is_open = match.take_back_request is not None
    return next((seat for seat in match.players if is_open and seat.undoable), None)


def undecided(match: MatchRow) -> list[Seat]:
    return [seat for seat in match.players if _has_a_say(seat) and not seat.agrees_to_take_back]


def note_move(match: LockedMatch, mover: Seat, *, by_person: bool, is_secret: bool) -> None:
    """For a required move that has just been logged. Bots' answers go back with a move."""
    is_reveal = any(event.announce for event in match.position.events)
    if _has_a_say(mover) or is_reveal:
        let_stand(match, mover)
    else:
        lapse(match, mover)
    if by_person and not (is_secret or is_reveal):
        mover.undoable = match.row.last_step


def let_stand(match: LockedMatch, by: Seat, why: notices.Notice | None = None) -> None:
    """End any request, and bar a take-back of every move so far."""
    lapse(match, by, why)
    for seat in match.players:
        seat.undoable = None


def lapse(match: LockedMatch, by: Seat, why: notices.Notice | None = None) -> None:
    """End an open request. Whoever asked is told, or they would wait for a turn in vain."""
    if seat := asker(match.row):
        close(match)
        match.log(events.KeepsMove(), by)
        if seat is not by:
            match.notify(seat, MailKind.NOTICE, why or notices.MoveStands())


def close(match: LockedMatch) -> None:
    match.row.take_back_request = None
    for seat in match.players:
        seat.agrees_to_take_back = False


def _has_a_say(seat: Seat) -> bool:
    return not (seat.bot or seat.resigned)
