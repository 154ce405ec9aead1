"""Listing and cancelling matches. A host may be a player too, so no secret is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, false
from sqlmodel import Session, col, select

from service.admin.errors import AdminError
from service.inbox.queue import await_ruling
from service.matches.clocks import away_left
from service.matches.lookup import WITH_SEATS, find_match
from service.messages import refusals
from service.players.lookup import UNDER_WAY
from service.runtime.downtime import total_downtime
from service.runtime.site import Site
from service.runtime.transaction import transaction
from service.store import MatchRow, Player, Seat, Standing, Status
from service.text.addresses import checked_address
from service.views.match import deadline_of

PAGE_SIZE = 30


@dataclass(frozen=True)
class SeatSummary:
    """An open seat has no name yet."""

    name: str
    standing: Standing
    bot: bool
    resigned: bool
    absent: bool
    bounced: bool
    away_until: datetime | None


@dataclass(frozen=True)
class HostMatchSummary:
    """Only what the whole table knows. `deadline` is the earliest of those who are awaited."""

    id: str
    game: str
    status: Status
    changed_at: datetime
    seats: Sequence[SeatSummary]
    awaited: Sequence[str]
    waited: timedelta | None
    deadline: datetime | None
    winners: Sequence[str]


@dataclass(frozen=True)
class MatchPage:
    matches: Sequence[HostMatchSummary]
    has_more: bool


def list_matches(site: Site, statuses: Sequence[Status]) -> Sequence[HostMatchSummary]:
    """The one that changed last comes last."""
    with site.store.read() as session:
        return _summaries(session, col(MatchRow.status).in_(statuses), site.now())


def page_of_matches(
    site: Site, statuses: Sequence[Status], sought: str, page: int, *, oldest_first: bool
) -> MatchPage:
    """`sought` is empty, a match's id or a player's address. Pages count from 1."""
    order = col(MatchRow.changed_at), col(MatchRow.id)
    wanted = (
        select(MatchRow.id)
        .where(col(MatchRow.status).in_(statuses), *([_is_sought(sought)] if sought else []))
        .order_by(*(each if oldest_first else each.desc() for each in order))
    )
    with site.store.read() as session:
        ids = session.exec(wanted.offset((page - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)).all()
        found = _summaries(session, col(MatchRow.id).in_(ids[:PAGE_SIZE]), site.now())
    return MatchPage(found if oldest_first else found[::-1], len(ids) > PAGE_SIZE)


def cancel_match(site: Site, match_id: str) -> bool:
    """False if no worker has got to it yet. The first that runs will."""
    with transaction(site) as tx:
        match = find_match(tx.session, match_id)
        if match is None:
            raise AdminError(f"There is no match {match_id!r}. See: ghostpost matches")
        if match.status not in UNDER_WAY:
            raise AdminError(f"That match is already {match.status}.")
        row = tx.enqueue("cancel", match_id=match.id)
    return await_ruling(site, row.id) is not None


def _is_sought(text: str) -> ColumnElement[bool]:
    if text.isascii() and text.isalnum():
        return col(MatchRow.id) == text.lower()
    try:
        theirs = select(Seat.match_id).join(Player).where(Player.address == checked_address(text))
    except refusals.BadAddress:
        return false()
    return col(MatchRow.id).in_(theirs)


def _summaries(
    session: Session, wanted: ColumnElement[bool], now: datetime
) -> list[HostMatchSummary]:
    downtime = total_downtime(session)
    query = select(MatchRow).where(wanted).order_by(col(MatchRow.changed_at), col(MatchRow.id))
    matches = session.exec(query.options(WITH_SEATS).execution_options(yield_per=500))
    return [_summary(match, downtime, now) for match in matches]


def _summary(match: MatchRow, downtime: float, now: datetime) -> HostMatchSummary:
    awaited = [
        seat
        for seat in match.players
        if seat.awaited or (seat.standing == Standing.INVITED and seat.clock_from)
    ]
    # Not the time of the last move, which would tell that somebody has changed a seal.
    since = min((seat.clock_from for seat in awaited if seat.clock_from), default=match.changed_at)
    deadlines = (deadline_of(match, seat, downtime, now) for seat in awaited)
    return HostMatchSummary(
        id=match.id,
        game=match.game,
        status=match.status,
        changed_at=match.changed_at,
        seats=[_seat_summary(match, seat, now) for seat in match.players],
        awaited=[seat.name for seat in awaited],
        waited=max(now - since, timedelta()) if match.status in UNDER_WAY else None,
        deadline=min(filter(None, deadlines), default=None),
        winners=[seat.name for seat in match.players if seat.won],
    )


def _seat_summary(match: MatchRow, seat: Seat, now: datetime) -> SeatSummary:
    is_in = match.status in UNDER_WAY and not (seat.bot or seat.resigned)
    return SeatSummary(
        name=seat.name,
        standing=seat.standing,
        bot=seat.bot,
        resigned=seat.resigned,
        absent=is_in and seat.plays_itself,
        bounced=is_in and bool(seat.player and seat.player.bounced),
        away_until=seat.away_until if is_in and away_left(seat, now) else None,
    )
