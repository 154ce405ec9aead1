"""All of one player's matches, for `status`, the digest and the page of my matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, cast

from sqlalchemy import and_, case
from sqlalchemy.orm import defer
from sqlmodel import Session, col, func, select

from service.matches.lookup import WITH_SEATS
from service.players.lookup import UNDER_WAY
from service.runtime.downtime import total_downtime
from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import MISSES_BEFORE_STAND_IN, MatchRow, Player, Seat, Standing, Status
from service.views.match import deadline_of

MOST_LISTED = 100

_NEVER = datetime.max.replace(tzinfo=UTC)
_NO_SNAPSHOT = defer(cast(Any, MatchRow.snapshot))
# As `_is_awaited`, for a person's seat.
_WAITS = case(
    (col(MatchRow.status) == Status.INVITING, col(Seat.standing) == Standing.INVITED),
    else_=and_(
        col(Seat.awaited).is_not(None),
        ~col(Seat.resigned),
        col(Seat.misses) < MISSES_BEFORE_STAND_IN,
    ),
)


@dataclass(frozen=True)
class MatchSummary:
    """`reply_token` answers the open prompt, where a mail has asked it."""

    id: str
    game: str
    title: str | None
    round: int | None
    status: Status
    others: Sequence[str]
    awaited: Sequence[str]
    waits_for_me: bool
    deadline: datetime | None
    won: bool
    seat_token: str
    reply_token: str | None
    resigned: bool = False


@dataclass(frozen=True)
class MatchCount:
    under_way: int = 0
    waiting: int = 0


def count_matches(session: Session, player: Player, other_than: str | None = None) -> MatchCount:
    """Of all that are under way, however few of them a list shows."""
    counts = select(func.count(), func.count().filter(_WAITS)).select_from(Seat).join(MatchRow)
    mine = counts.where(*_mine(player, UNDER_WAY), MatchRow.id != other_than)
    return MatchCount(*session.exec(mine).one())


def my_matches(
    site: Site,
    session: Session,
    player: Player,
    statuses: Sequence[Status] = UNDER_WAY,
    most: int = MOST_LISTED,
    skip: int = 0,
) -> list[MatchSummary]:
    """Those that wait for the player come first, the most pressing at the top.

    A match from which they have resigned counts as finished, though the others may play on.
    """
    now, downtime = site.now(), total_downtime(session)
    mine = select(Seat, MatchRow).join(MatchRow).where(*_mine(player, statuses))
    mine = mine.order_by(col(MatchRow.changed_at).desc(), col(Seat.id)).options(_NO_SNAPSHOT)
    # Deadlines are not stored, so all that wait must be read before any can be left out.
    waiting = sorted(
        session.exec(mine.where(_WAITS)),
        key=lambda pair: deadline_of(pair[1], pair[0], downtime, now) or _NEVER,
    )
    listed = waiting[skip : skip + most]
    rest = mine.where(~_WAITS).offset(max(skip - len(waiting), 0)).limit(most - len(listed))
    listed += session.exec(rest)
    tables = select(MatchRow).where(col(MatchRow.id).in_([match.id for _, match in listed]))
    session.exec(tables.options(WITH_SEATS, _NO_SNAPSHOT)).all()  # or each would take a query
    return [_summary(site, match, seat, downtime) for seat, match in listed]


def _mine(player: Player, statuses: Sequence[Status]) -> tuple[Any, ...]:
    has_status, resigned = col(MatchRow.status).in_(statuses), col(Seat.resigned)
    return (
        Seat.player_id == player.id,
        col(Seat.number).is_not(None),
        col(Seat.standing).in_((Standing.INVITED, Standing.JOINED)),
        has_status | resigned if Status.FINISHED in statuses else has_status & ~resigned,
    )


def _summary(site: Site, match: MatchRow, seat: Seat, downtime: float) -> MatchSummary:
    others = [other for other in match.players if other is not seat and other.name]
    return MatchSummary(
        id=match.id,
        game=match.game,
        title=match.title,
        round=match.round,
        status=match.status,
        others=[other.name for other in others],
        awaited=[other.name for other in others if _is_awaited(match, other)],
        waits_for_me=_is_awaited(match, seat),
        deadline=deadline_of(match, seat, downtime, site.now()),
        won=seat.won,
        resigned=seat.resigned,
        seat_token=site.tokens.issue(Purpose.SEAT, seat.nonce),
        reply_token=seat.asked_in and site.tokens.issue(Purpose.REPLY, seat.asked_in),
    )


def _is_awaited(match: MatchRow, seat: Seat) -> bool:
    if match.status == Status.INVITING:
        return seat.standing == Standing.INVITED
    return seat.waits_for_player
