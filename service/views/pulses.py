"""A page's pulse: a short text that changes when its reader has news, and at no secret move."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, func, select

from service.store import MatchRow, Seat

ReadPulses = Callable[[Session, Collection[Any]], Mapping[Any, str]]
"""Reads many pulses in one query, and leaves out those of pages that no longer exist."""


@dataclass(frozen=True)
class Pulse:
    """Where one page's pulse is found."""

    read_many: ReadPulses
    key: str | int

    def read(self, session: Session) -> str | None:
        return self.read_many(session, [self.key]).get(self.key)


def of_seats(session: Session, nonces: Collection[str]) -> dict[str, str]:
    revisions = select(Seat.nonce, MatchRow.revision, Seat.revision).join(MatchRow)
    rows = session.exec(revisions.where(col(Seat.nonce).in_(nonces))).all()
    return {nonce: seat_pulse(of_match, of_seat) for nonce, of_match, of_seat in rows}


def seat_pulse(match_revision: int, seat_revision: int) -> str:
    return f"{match_revision}.{seat_revision}"


def of_matches(session: Session, ids: Collection[str]) -> dict[str, str]:
    revisions = select(MatchRow.id, MatchRow.revision).where(col(MatchRow.id).in_(ids))
    return {match_id: str(revision) for match_id, revision in session.exec(revisions).all()}


def of_players(session: Session, ids: Collection[int]) -> dict[int, str]:
    """A player's pulse changes whenever any of their matches does."""
    player = col(Seat.player_id)
    totals = select(player, func.count(), func.sum(MatchRow.revision)).select_from(Seat)
    rows = session.exec(totals.join(MatchRow).where(player.in_(ids)).group_by(player)).all()
    found = {player_id: f"{seats}.{revisions}" for player_id, seats, revisions in rows}
    return {player_id: found.get(player_id, "0.0") for player_id in ids}
