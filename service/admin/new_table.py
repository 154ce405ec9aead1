"""Seating a table at which the host does not play."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sqlmodel import Session

from service.matches.create import DEFAULT_LIMIT, Creator, Guest, MatchPlan, create_match
from service.messages import refusals
from service.players.lookup import find_player
from service.runtime.site import Site
from service.runtime.transaction import transaction
from service.store import AtDeadline, MatchRow
from service.text.normalize import clip


def seat_table(
    site: Site, game: str, people: Sequence[Guest], terms: Mapping[str, str], *, vouch: bool
) -> MatchRow:
    """`terms` are as in the mail command `new`. Raises a `Refusal`, and then nothing is stored."""
    options = dict(terms)
    bots = options.pop("bots", "0")
    if not re.fullmatch("[0-9]", bots):
        raise refusals.BadBots(text=clip(bots))
    with transaction(site) as tx:
        plan = MatchPlan(
            game,
            [*(_named(tx.session, each) for each in people), *[Guest(bot=True)] * int(bots)],
            turn_limit=options.pop("limit", DEFAULT_LIMIT),
            at_deadline=options.pop("deadline", AtDeadline.STAND_IN).lower(),
            options=options,
        )
        return create_match(tx, plan, Creator.VOUCHING_HOST if vouch else Creator.HOST).row


def _named(session: Session, guest: Guest) -> Guest:
    """A bare address stands for the name that its player already has."""
    known = find_player(session, guest.address) if guest.address and not guest.name else None
    return replace(guest, name=known.name) if known else guest
