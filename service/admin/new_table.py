"""Seating a table at which the host does not play."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlmodel import Session

from service.matches.create import Creator, Guest, create_match
from service.matches.typed_terms import typed_plan
from service.players.lookup import find_player
from service.runtime.site import Site
from service.runtime.transaction import transaction
from service.store import MatchRow


def seat_table(
    site: Site, game: str, people: Sequence[Guest], terms: Mapping[str, str], *, vouch: bool
) -> MatchRow:
    """`terms` are as in the mail command `new`. Raises a `Refusal`, and then nothing is stored."""
    with transaction(site) as tx:
        plan = typed_plan(game, [_named(tx.session, each) for each in people], terms)
        return create_match(tx, plan, Creator.VOUCHING_HOST if vouch else Creator.HOST).row


def _named(session: Session, guest: Guest) -> Guest:
    """A bare address stands for the name that its player already has."""
    known = find_player(session, guest.address) if guest.address and not guest.name else None
    return replace(guest, name=known.name) if known else guest
