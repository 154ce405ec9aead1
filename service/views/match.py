"""A match as one reader may see it. Templates and the API show this, never a state."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from sqlmodel import Session

from engine import Event, Match, commitment
from service.matches import undoable
from service.matches.clocks import away_left, clock_of, reserve_left
from service.matches.positions import position_of
from service.messages import events
from service.runtime.downtime import total_downtime
from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import AtDeadline, EntryKind, MatchRow, Seat, Standing, Status
from service.views import log_entries
from service.views.scene import Scene


@dataclass(frozen=True)
class SeatView:
    """What the whole table knows of a seat. An open seat has no name yet."""

    number: int | None
    name: str
    standing: Standing
    bot: bool
    starter: bool
    resigned: bool
    absent: bool
    bounced: bool
    wants_end: bool
    away_until: datetime | None
    deadline: datetime | None
    reserve: timedelta = timedelta()
    level: str | None = None
    has_address: bool = True


@dataclass(frozen=True)
class TakeBackView:
    """An open request. An answer must give its `id`."""

    id: int
    asker: int | None
    undecided: Sequence[int | None]


class LogLine(NamedTuple):
    """One event of the log: the game's own, or else the service's.

    `entry` is for comparing only. Shown, it would give away that someone changed a seal.
    `my_move` is the move that led to the event, if the reader made it.
    """

    event: Event
    of_game: bool
    at: datetime
    entry: int
    my_move: str | None = None
    is_taken_back: bool = False

    def is_a(self, *kinds: type[events.ServiceEvent]) -> bool:
        return not self.of_game and any(self.event.kind == each.kind for each in kinds)


@dataclass(frozen=True)
class MatchView:
    """`scene` is `None` until the match begins, and `seed` until it has finished."""

    id: str
    game: str
    title: str | None
    round: int | None
    status: Status
    ending: str | None
    options: Mapping[str, str]
    deck: str | None
    turn_limit: timedelta | None
    at_deadline: AtDeadline
    commitment: str
    seed: str | None
    seed_was_set: bool
    seats: Sequence[SeatView]
    me: SeatView | None
    scene: Scene | None
    log: Sequence[LogLine]
    # The part of the log from the reader's last move on.
    news: Sequence[LogLine] = ()
    reserve: timedelta | None = None
    allows_take_backs: bool = True
    take_back: TakeBackView | None = None
    # If the reader may ask to take a move back: the key of the prompt that they last answered.
    undoable: str | None = None

    def names_of(self, numbers: Collection[int]) -> list[str]:
        return [seat.name for seat in self.seats if seat.number in numbers]


@dataclass(frozen=True)
class LogRange:
    """Which entries to tell, and how things stood at the last of them. By default, all and now."""

    since: int = 0
    news_from: int | None = None
    upto: int | None = None
    status: Status | None = None
    only_latest: bool = False


WHOLE_LOG = LogRange()
LATEST_LOG = LogRange(only_latest=True)
NO_LOG = LogRange(since=2**31 - 1)


def match_view(
    site: Site, session: Session, match: MatchRow, seat_id: int | None, span: LogRange = WHOLE_LOG
) -> MatchView:
    """For the seat with this id, or with `None` for a spectator."""
    seat = match.seat(seat_id) if seat_id else None
    number = seat.number if seat else None
    status, upto = span.status or match.status, match.last_entry if span.upto is None else span.upto
    held_from = seat.held_from if seat else 0
    if span.only_latest:
        all_from = _needed_from(match, seat)
        entries = log_entries.latest(session, match.id, number, held_from, all_from)
    else:
        entries = log_entries.between(session, match.id, span.since, upto)
    lines = _log(match, entries, number, upto)
    log = [line for line in lines if line.entry >= held_from or not line.is_a(events.Note)]
    news_from = (seat.news_from if seat else 0) if span.news_from is None else span.news_from
    news = [line for line in log if line.entry >= news_from]
    scene = None
    if match.has_begun and upto:
        scene = _scene(position_of(session, match, upto), match, seat, log, news_from, status)
    seat_view = partial(_seat_view, match, total_downtime(session), site.now())
    return MatchView(
        id=match.id,
        game=match.game,
        title=match.title,
        round=match.round,
        status=status,
        ending=match.ending if status == Status.FINISHED else None,
        options=match.options,
        deck=match.deck_name,
        turn_limit=match.turn_limit,
        at_deadline=match.at_deadline,
        commitment=commitment(match.seed),
        seed=match.seed if status == Status.FINISHED else None,
        seed_was_set=match.seed_was_set,
        seats=[seat_view(each) for each in match.players],
        me=seat_view(seat) if seat else None,
        scene=scene,
        log=log,
        news=news,
        reserve=timedelta(seconds=match.reserve_seconds) if match.reserve_seconds else None,
        allows_take_backs=match.allows_take_backs,
        take_back=_take_back(match),
        undoable=seat.moved_for if seat and _may_ask_to_undo(match, seat) else None,
    )


def open_seat_token(site: Site, match: MatchRow, view: MatchView) -> str | None:
    """The key to the shareable link, for a reader who has joined while a seat is still open."""
    has_open_seat = any(seat.standing == Standing.OPEN for seat in view.seats)
    has_joined = view.me and view.me.standing == Standing.JOINED
    if not (match.open_nonce and view.status == Status.INVITING and has_open_seat and has_joined):
        return None
    return site.tokens.issue(Purpose.OPEN_SEAT, match.open_nonce)


def _take_back(match: MatchRow) -> TakeBackView | None:
    asker, request = undoable.asker(match), match.take_back_request
    if asker is None or request is None:
        return None
    return TakeBackView(request, asker.number, [each.number for each in undoable.undecided(match)])


def _may_ask_to_undo(match: MatchRow, seat: Seat) -> bool:
    is_allowed = match.allows_take_backs and match.status == Status.PLAYING
    return bool(is_allowed and seat.undoable and match.take_back_request is None)


def _scene(
    position: Match,
    match: MatchRow,
    seat: Seat | None,
    log: list[LogLine],
    news_from: int,
    status: Status,
) -> Scene:
    names = [each.name for each in match.players]
    played = [line for line in log if line.of_game and not line.is_taken_back]
    news = [line.event for line in played if line.entry >= news_from]
    earlier = [line.event for line in played if line.entry < news_from]
    scene = Scene.of(position, names, seat.number if seat else None, news, earlier)
    if status == Status.CANCELLED:
        return replace(scene, prompt=None, waiting=[])
    return replace(scene, prompt=None) if seat and seat.resigned else scene


def _needed_from(match: MatchRow, seat: Seat | None) -> int:
    """However long ago they were, a seat is told its news and an open request to take back."""
    if seat is None:
        return match.last_entry
    return seat.news_from if match.take_back_request is None else 0


def _log(
    match: MatchRow, entries: Sequence[log_entries.Entry], reader: int | None, upto: int
) -> Iterator[LogLine]:
    # A move can take effect later, as a plan does. Only its own seat may know whose move it was.
    stood_in_for_me, void = False, match.taken_back(upto)
    for entry in entries:
        at, number, seat = entry.at, entry.number, entry.seat
        is_move, of_game = entry.kind == EntryKind.MOVE, entry.kind != EntryKind.SERVICE
        is_void = is_move and any(number in each for each in void)
        by_stand_in = entry.made_by == "stand-in"
        is_mine = is_move and seat == reader
        stood_in_for_me = by_stand_in if is_mine else stood_in_for_me
        stood_in_for = {seat if by_stand_in else None, reader if stood_in_for_me else None} - {None}
        my_move = entry.move if is_mine and not by_stand_in else None
        if by_stand_in:
            stand_in = Event(events.StandIn.kind, {"seat": seat})
            yield LogLine(stand_in, False, at, number, is_taken_back=is_void)
        for stored in entry.events:
            event = Event(**stored)
            if of_game and event.data.get("seat") in stood_in_for:
                event = replace(event, data=event.data | {"by_stand_in": True})
            # Talk is for the table, not for whoever was shown the spectators' page.
            is_private_talk = reader is None and not of_game and event.kind == events.Say.kind
            if event.visible_to(reader) and not is_private_talk:
                yield LogLine(event, of_game, at, number, my_move, is_void)


def _seat_view(match: MatchRow, downtime: float, now: datetime, seat: Seat) -> SeatView:
    return SeatView(
        number=seat.number,
        name=seat.name,
        standing=seat.standing,
        bot=seat.bot,
        starter=seat is match.starter,
        resigned=seat.resigned,
        absent=seat.plays_itself and not (seat.bot or seat.resigned),
        bounced=bool(seat.player and seat.player.bounced),
        wants_end=seat.wants_end and match.status != Status.FINISHED,
        away_until=seat.away_until if away_left(seat, now) else None,
        deadline=deadline_of(match, seat, downtime, now),
        reserve=timedelta() if match.ending else reserve_left(match, seat, downtime, now),
        level=seat.level,
        has_address=bool(seat.player and seat.player.address),
    )


def deadline_of(match: MatchRow, seat: Seat, downtime: float, now: datetime) -> datetime | None:
    is_on_the_clock = (seat.awaited or seat.clock_from) and not seat.plays_itself
    return clock_of(match, seat, downtime, now).deadline if is_on_the_clock else None
