"""All of one player's matches, for `status`, the digest and the page of my matches."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session, col, select

from service.matches.lookup import WITH_SEATS
from service.players.lookup import UNDER_WAY
from service.runtime.downtime import total_downtime
from service.runtime.site import Site
from service.runtime.tokens import Purpose
from service.store import MatchRow, Player, Seat, Standing, Status
from service.views.match import deadline_of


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


def my_matches(
    site: Site,
    session: Session,
    player: Player,
    statuses: Sequence[Status] = UNDER_WAY,
    most: int = 100,
) -> list[MatchSummary]:
    """Those that wait for the player come first, the most pressing at the top.

    A match from which they have resigned counts as finished, though the others may play on.
    """
    has_status, resigned = col(MatchRow.status).in_(statuses), col(Seat.resigned)
    mine = session.exec(
        select(Seat, MatchRow)
        .join(MatchRow)
        .where(
            Seat.player_id == player.id,
            col(Seat.number).is_not(None),
            col(Seat.standing).in_((Standing.INVITED, Standing.JOINED)),
            has_status | resigned if Status.FINISHED in statuses else has_status & ~resigned,
        )
        .order_by(col(Seat.awaited).is_(None), col(MatchRow.changed_at).desc())
        .options(WITH_SEATS)
        .limit(most)
    ).all()
    now, downtime = site.now(), total_downtime(session)
    summaries = [_summary(site, match, seat, downtime) for seat, match in mine]
    return sorted(summaries, key=lambda s: (not s.waits_for_me, not s.deadline, s.deadline or now))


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
