"""Listing and cancelling matches. A host may be a player too, so no secret is shown."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, select

from service.admin.errors import AdminError
from service.inbox.queue import await_ruling
from service.matches.lookup import find_match
from service.players.lookup import UNDER_WAY
from service.runtime.site import Site
from service.runtime.transaction import transaction
from service.store import MatchRow, Seat, Standing, Status


@dataclass(frozen=True)
class Listed:
    id: str
    game: str
    status: Status
    changed_at: datetime
    players: Sequence[str]
    awaited: Sequence[str]


def list_matches(site: Site, statuses: Sequence[Status]) -> list[Listed]:
    """The one that changed last comes last."""
    is_wanted = col(MatchRow.status).in_(statuses)
    matches = select(MatchRow.id, MatchRow.game, MatchRow.status, MatchRow.changed_at)
    seats = select(Seat).join(MatchRow).where(is_wanted, col(Seat.number).is_not(None))
    players: defaultdict[str, list[str]] = defaultdict(list)
    awaited: defaultdict[str, list[str]] = defaultdict(list)
    with site.store.read() as session:
        for seat in session.exec(seats.order_by(col(Seat.id))):
            players[seat.match_id].append(seat.name or "(open)")
            if seat.awaited or (seat.standing == Standing.INVITED and seat.clock_from):
                awaited[seat.match_id].append(seat.name)
        found = session.exec(matches.where(is_wanted).order_by(col(MatchRow.changed_at))).all()
    return [
        Listed(match_id, game, Status(status), changed_at, players[match_id], awaited[match_id])
        for match_id, game, status, changed_at in found
    ]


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
