"""What a worker does to one seat when the host has erased its player, or restored a backup."""

from collections.abc import Sequence

from sqlmodel import col, select

from engine import Json
from service.actions.request import Request
from service.matches import life_cycle, lobby
from service.matches.locked import LockedMatch
from service.matches.names import distinct_name
from service.messages import events, notices
from service.players.lookup import UNDER_WAY
from service.players.redact import ERASED, Redactor
from service.runtime.tokens import new_nonce
from service.store import EntryKind, InboxRow, LogEntry, MailKind, OutboxRow, Seat, Standing, Status

_WRITTEN_BY_PLAYER = (events.Say.kind, events.Renamed.kind)


def erase_here(request: Request, _: str) -> None:
    """The name is erased first, so that the notice of their leaving does not hold it."""
    match, seat = request.match, request.seat
    assert match
    assert seat
    own_name = seat.player.name if seat.player else ""
    _redact_match(
        match, seat, range(seat.held_from, match.row.last_entry + 1), [seat.name, own_name]
    )
    seat.name, seat.nonce = distinct_name(match, ERASED, seat), new_nonce()
    match.changed()
    if match.row.status == Status.INVITING:
        lobby.remove_erased(match, seat)
    elif match.row.status in UNDER_WAY and seat.number is not None and not seat.resigned:
        life_cycle.resign(match, seat, events.Resigned())


def erase_former_here(request: Request, player_id: str) -> None:
    """For someone who has handed this seat over."""
    match, seat = request.seated()
    first, former = 0, []
    for each in seat.former or ():
        if each["player"] == int(player_id):
            _redact_match(match, seat, range(first, each["last"] + 1), [each["name"]])
            each = each | {"name": ERASED}
        first = each["last"] + 1
        former.append(each)
    seat.former = former
    match.changed()


def restart_here(request: Request, _: str) -> None:
    """The restore has stopped this seat's clock. A reply that was waiting may have moved on."""
    match, seat = request.seated(Status.INVITING, Status.PLAYING)
    if seat.clock_from or seat.awaited != request.prompt:
        return
    if match.row.status == Status.PLAYING:
        if seat.awaited:
            match.ask(seat)
        if seat.waits_for_player:
            match.notify(seat, MailKind.TURN, notices.Restored())
    elif seat.standing == Standing.INVITED or seat is match.starter:
        match.start_clock(seat)


def _redact_match(match: LockedMatch, seat: Seat, held: range, names: Sequence[str]) -> None:
    """`held` are the entries in which the seat was theirs."""
    session, match_id = match.tx.session, match.row.id
    own_events = select(LogEntry).where(
        LogEntry.match_id == match_id, LogEntry.kind == EntryKind.SERVICE
    )
    entries = session.exec(own_events).all()
    own = {*names, *_earlier_names(seat, [entry for entry in entries if entry.number in held])}
    others = {name for s in match.seats if s is not seat for name in _names_of(s, entries)}
    redactor = Redactor((), own, others | set(_names_of(seat, entries)) - own)
    for entry in entries:
        kept = [each for each in entry.events if entry.number not in held or not _is_by(seat, each)]
        entry.events = redactor.without(kept)
    for mail in session.exec(select(OutboxRow).where(OutboxRow.match_id == match_id)).all():
        redactor.clear_mail(mail)
    is_ruled_on = col(InboxRow.notices).is_not(None)
    for row in session.exec(
        select(InboxRow).where(InboxRow.match_id == match_id, is_ruled_on)
    ).all():
        redactor.clear_request(row)


def _names_of(seat: Seat, entries: Sequence[LogEntry]) -> list[str]:
    former = (each["name"] for each in seat.former or ())
    return [seat.name, *former, *_earlier_names(seat, entries)]


def _earlier_names(seat: Seat, entries: Sequence[LogEntry]) -> list[str]:
    renamings = (
        e["data"] for entry in entries for e in entry.events if e["kind"] == events.Renamed.kind
    )
    return [each["name"] for each in renamings if each["seat"] == seat.number]


def _is_by(seat: Seat, event: Json) -> bool:
    """Talk, a change of name, or a private note."""
    author = event["data"]["seat"] if event["kind"] in _WRITTEN_BY_PLAYER else event["only"]
    return author is not None and bool(author == seat.number)
