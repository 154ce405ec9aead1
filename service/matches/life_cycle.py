"""The course of a match: it begins, moves on, is shelved and woken, and ends."""

from engine import Choice, Json, Match
from engine.record import PLAYED_OUT
from engine.registry import game_named
from service.matches.away import carry_absence_over
from service.matches.clocks import clear_clock, plays_itself
from service.matches.locked import LockedMatch
from service.matches.positions import game_of
from service.runtime.pending_mail import remark
from service.store import EntryKind, MailKind, Seat, Standing, Status


def begin(table: LockedMatch) -> None:
    """Start with those who have joined."""
    _close_ranks(table)
    table.match.status = Status.PLAYING
    table.changed()
    game = game_of(table.tx.session, table.match, table.seats)
    table.advance(EntryKind.START, Match.start(game))
    for seat in table.people:
        carry_absence_over(table, seat)
        table.tell(seat, MailKind.NOTICE, remark("begun"))
    follow(table)


def make_move(table: LockedMatch, seat: Seat, text: str, made_by: str) -> None:
    """For a bot or a stand-in."""
    assert seat.number is not None
    log_move(table, seat, *table.position.play(seat.number, text), made_by)


def log_move(
    table: LockedMatch, seat: Seat, position: Match, choice: Choice, made_by: str | None = None
) -> None:
    """Take up what the engine has made of this seat's move."""
    assert seat.number is not None
    was_required = table.position.prompts[seat.number].required
    table.advance(EntryKind.MOVE, position, seat=seat.number, move=choice.move, made_by=made_by)
    if was_required:
        table.changed()
        if made_by is None:
            seat.news_from = table.match.last_entry
    if any(event.announce for event in position.events):
        for other in table.people:
            if not plays_itself(other):
                table.tell(other, MailKind.REVEAL)
    follow(table)


def follow(table: LockedMatch) -> None:
    """Bring the seats in line with the position."""
    if table.position.over:
        finish(table, PLAYED_OUT)
        return
    for number, seat in enumerate(table.players):
        prompt = table.position.prompts.get(number)
        awaited = prompt.key if prompt and prompt.required else None
        if awaited != seat.awaited:
            seat.awaited = awaited
            clear_clock(seat)
            if awaited:
                table.ask(seat)


def resign(table: LockedMatch, seat: Seat, how: str) -> None:
    """`how` is "resigned" or "forfeit": the event, and the ending if this ends the match."""
    assert seat.number is not None
    table.position = table.position.resign(seat.number)
    seat.resigned = True
    table.announce(how, seat)
    staying = [other for other in table.players if not other.resigned]
    if len(staying) < 2 or all(other.bot for other in staying):
        finish(table, how)
    elif is_deserted(table):
        shelve(table)
    elif seat.awaited:
        clear_clock(seat)
        table.ask(seat)


def is_deserted(table: LockedMatch) -> bool:
    return all(plays_itself(seat) for seat in table.people)


def shelve(table: LockedMatch) -> None:
    was_shelved = table.match.status == Status.SHELVED
    _stop_waiting(table, Status.SHELVED)
    if not was_shelved:
        table.announce("shelved")
        for seat in table.people:
            if not seat.resigned:
                table.tell(seat, MailKind.NOTICE, remark("shelved"))


def reclaim_seat(table: LockedMatch, seat: Seat) -> bool:
    """The player has shown up: the stand-in steps aside, and a shelved match wakes.

    Says whether that changed anything. If so, a move or `follow` must come next.
    """
    was_shelved, was_absent = table.match.status == Status.SHELVED, plays_itself(seat)
    seat.misses = 0
    if not (was_shelved or was_absent):
        return False
    table.match.status = Status.PLAYING
    table.announce("woken" if was_shelved else "back", seat)
    if was_shelved:
        for other in table.people:
            carry_absence_over(table, other)
    seat.awaited = None
    clear_clock(seat)
    return True


def finish(table: LockedMatch, ending: str) -> None:
    if not table.position.over:
        table.advance(EntryKind.STOP, table.position.stop())
    table.match.ending = ending
    _stop_waiting(table, Status.FINISHED)
    winners = table.position.winners
    for seat in table.players:
        seat.won = seat.number in winners
        table.tell(seat, MailKind.RESULT)


def cancel(table: LockedMatch, why: Json) -> None:
    _stop_waiting(table, Status.CANCELLED)
    for seat in table.people:
        # One who never answered our invitation has no wish to hear more.
        if seat.standing == Standing.JOINED:
            table.tell(seat, MailKind.NOTICE, why)


def _stop_waiting(table: LockedMatch, status: Status) -> None:
    table.match.status = status
    table.changed()
    for seat in table.seats:
        seat.awaited = None
        clear_clock(seat)


def _close_ranks(table: LockedMatch) -> None:
    """Number the seats that are taken, and restate any option that names seats."""
    joined = [seat for seat in table.seats if seat.standing == Standing.JOINED]
    renumbered = {str(seat.number): str(number) for number, seat in enumerate(joined)}
    options = dict(table.match.options)
    for option in game_named(table.match.game).options:
        if option.orders_seats and option.name in options:
            order = dict.fromkeys([*options[option.name].split(","), *renumbered])
            options[option.name] = ",".join(renumbered[old] for old in order if old in renumbered)
    table.match.options = options
    for seat in table.seats:
        number = renumbered.get(str(seat.number))
        seat.number = None if number is None else int(number)
        clear_clock(seat)
