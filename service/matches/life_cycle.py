"""The life cycle of a match: it begins, moves on, is shelved and woken, and ends."""

from sqlmodel import select

from engine import Choice, Match
from engine.record import PLAYED_OUT
from engine.registry import game_named
from service.matches import proposal, undoable
from service.matches.away import carry_absence_over
from service.matches.clocks import clear_clock, spend_reserve
from service.matches.locked import LockedMatch
from service.matches.positions import game_of
from service.messages import events, notices
from service.store import (
    MISSES_BEFORE_STAND_IN,
    EntryKind,
    MailKind,
    MatchRow,
    Seat,
    Standing,
    Status,
)

REFRESH = "refresh"
"""The command by which a rematch makes the open pages of the earlier match look again."""


def begin(match: LockedMatch) -> None:
    """Start with those who have joined."""
    _renumber_seats(match)
    match.row.status = Status.PLAYING
    match.changed()
    game = game_of(match.tx.session, match.row)
    match.advance(EntryKind.START, Match.start(game))
    for seat in match.people:
        carry_absence_over(match, seat)
        match.notify(seat, MailKind.NOTICE, notices.Begun())
    _refresh_earlier_match(match)
    update_prompts(match)


def make_move(match: LockedMatch, seat: Seat, text: str, made_by: str) -> None:
    """For a bot or a stand-in."""
    assert seat.number is not None
    log_move(match, seat, *match.position.play(seat.number, text), made_by)


def log_move(
    match: LockedMatch, seat: Seat, position: Match, choice: Choice, made_by: str | None = None
) -> None:
    """Log a move that the engine has accepted, and go on from the position that it led to."""
    assert seat.number is not None
    prompt = match.position.prompts[seat.number]
    if prompt.required:  # a changed seal is secret, and changes nothing that could be scored
        proposal.play_on(match, seat)
    match.advance(EntryKind.MOVE, position, seat=seat.number, move=choice.move, made_by=made_by)
    if prompt.required:
        match.changed()
        if made_by is None:
            seat.news_from = match.row.last_entry
        undoable.note_move(match, seat, by_person=made_by is None, is_secret=prompt.secret)
    if any(event.announce for event in position.events):
        for other in match.people:
            if not other.plays_itself:
                match.notify(other, MailKind.REVEAL)
    update_prompts(match)


def update_prompts(match: LockedMatch) -> None:
    """Ask each seat that the position newly waits for, or else finish the match."""
    if match.position.over:
        finish(match, PLAYED_OUT)
        return
    for number, seat in enumerate(match.players):
        prompt = match.position.prompts.get(number)
        awaited = prompt.key if prompt and prompt.required else None
        if awaited != seat.awaited:
            if match.row.reserve_seconds:
                spend_reserve(match.row, seat, match.tx.downtime, match.tx.now)
            seat.awaited = awaited
            clear_clock(seat)
            if awaited:
                match.ask(seat)


def resign(match: LockedMatch, seat: Seat, how: events.Resigned | events.Forfeit) -> None:
    assert seat.number is not None
    match.position = match.position.resign(seat.number)
    seat.resigned = True
    match.log(how, seat)
    undoable.let_stand(match, seat)
    staying = [other for other in match.players if not other.resigned]
    if len(staying) < 2 or all(other.bot for other in staying):
        finish(match, how.kind)
        return
    # Who can win has changed, so nobody has agreed to this result.
    for other in proposal.close(match):
        if other is not seat:
            match.notify(other, MailKind.NOTICE, notices.EndCalledOff(name=None))
    _leave_to_stand_in(match, seat)


def stand_aside(match: LockedMatch, seat: Seat) -> None:
    """A stand-in plays at once, until the player or a successor comes."""
    seat.misses = MISSES_BEFORE_STAND_IN
    match.log(events.StoodAside(), seat)
    _leave_to_stand_in(match, seat)


def is_deserted(match: LockedMatch) -> bool:
    return all(seat.plays_itself for seat in match.people)


def shelve(match: LockedMatch) -> None:
    was_shelved = match.row.status == Status.SHELVED
    _stop_waiting(match, Status.SHELVED)
    if not was_shelved:
        match.log(events.Shelved())
        for seat in match.people:
            if not seat.resigned:
                match.notify(seat, MailKind.NOTICE, notices.Shelved())


def reclaim_seat(match: LockedMatch, seat: Seat, *, announced: bool = True) -> bool:
    """The player has shown up: the stand-in steps aside, and a shelved match wakes.

    Says whether that changed anything. If so, a move or `update_prompts` must come next.
    """
    was_shelved, was_absent = match.row.status == Status.SHELVED, seat.plays_itself
    seat.misses = 0
    if not (was_shelved or was_absent):
        return False
    match.row.status = Status.PLAYING
    if announced or was_shelved:
        match.log(events.Woken() if was_shelved else events.Back(), seat)
    if was_shelved:
        for other in match.people:
            carry_absence_over(match, other)
    seat.awaited = None
    clear_clock(seat)
    return True


def finish(match: LockedMatch, ending: str) -> None:
    if not match.position.over:
        match.advance(EntryKind.STOP, match.position.stop())
    match.row.ending = ending
    _stop_waiting(match, Status.FINISHED)
    winners, places = match.position.winners, match.position.places
    for number, seat in enumerate(match.players):
        seat.won, seat.place = seat.number in winners, places[number]
        match.notify(seat, MailKind.RESULT)


def cancel(match: LockedMatch, why: notices.Notice) -> None:
    _stop_waiting(match, Status.CANCELLED)
    proposal.close(match)
    _refresh_earlier_match(match)
    for seat in match.people:
        # One who never answered our invitation has no wish to hear more.
        if seat.standing == Standing.JOINED:
            match.notify(seat, MailKind.NOTICE, why)


def _leave_to_stand_in(match: LockedMatch, seat: Seat) -> None:
    if is_deserted(match):
        shelve(match)
    elif seat.awaited:
        clear_clock(seat)
        match.ask(seat)


def _refresh_earlier_match(match: LockedMatch) -> None:
    """If this is a rematch, the earlier match's open pages must stop offering it."""
    of_starter = select(MatchRow.id).join(Seat).where(Seat.player_id == match.starter.player_id)
    if match.starter.player_id:
        for earlier in match.tx.session.exec(
            of_starter.where(MatchRow.rematch_id == match.row.id)
        ).all():
            match.tx.enqueue(REFRESH, match_id=earlier)


def _stop_waiting(match: LockedMatch, status: Status) -> None:
    match.row.status = status
    match.changed()
    undoable.close(match)
    if match.row.watcher:
        verb, _, text = match.row.watcher.partition(" ")
        match.tx.enqueue(verb, text=text)
    for seat in match.seats:
        seat.awaited = None
        clear_clock(seat)


def _renumber_seats(match: LockedMatch) -> None:
    """Number the seats that are taken, and restate any option that names seats."""
    joined = [seat for seat in match.seats if seat.standing == Standing.JOINED]
    renumbered = {str(seat.number): str(number) for number, seat in enumerate(joined)}
    options = dict(match.row.options)
    for option in game_named(match.row.game).options:
        if option.orders_seats and option.name in options:
            order = dict.fromkeys([*options[option.name].split(","), *renumbered])
            options[option.name] = ",".join(renumbered[old] for old in order if old in renumbered)
    match.row.options = options
    for seat in match.seats:
        number = renumbered.get(str(seat.number))
        seat.number = None if number is None else int(number)
        clear_clock(seat)
