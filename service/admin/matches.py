"""Listing and cancelling matches. A host may be a player too, so no secret is shown."""

from collections.abc import Sequence

from sqlmodel import col, select

from service.admin.errors import AdminError
from service.inbox.queue import await_ruling
from service.matches.lookup import WITH_SEATS, find_match
from service.players.lookup import UNDER_WAY
from service.runtime.site import Site
from service.runtime.transaction import transaction
from service.store import MatchRow, Status


def list_matches(site: Site, statuses: Sequence[Status]) -> Sequence[MatchRow]:
    """The one that changed last comes last."""
    wanted = select(MatchRow).where(col(MatchRow.status).in_(statuses)).options(WITH_SEATS)
    with site.store.read() as session:
        return session.exec(wanted.order_by(col(MatchRow.changed_at))).all()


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
