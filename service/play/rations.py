"""Limits that hold across processes, each over a sliding window."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from service.store import Player, Tally, lock

_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Ration:
    name: str
    most: int
    per: timedelta

    def take(self, session: Session, whose: object, now: datetime) -> int | None:
        """Use one and say how many are left, or `None` if there was none."""
        key = f"{self.name}:{whose}"
        lock(session, key)
        live = select(func.count()).where(Tally.key == key, col(Tally.expires_at) > now)
        used = session.exec(live).one()
        if used >= self.most:
            return None
        session.add(Tally(key=key, expires_at=now + self.per))
        return self.most - used - 1


SEAT_ANSWERS = Ration("answers", 50, _DAY)
UNPROVEN_ANSWERS = Ration("unproven", 5, _DAY)
STRANGER_MAILS = Ration("stranger", 3, timedelta(days=31))
INVITATIONS = Ration("invitations", 20, _DAY)
NUDGES = Ration("nudges", 1, _DAY)
TALK = Ration("talk", 200, _DAY)


def approach(session: Session, player: Player, ration: Ration, now: datetime) -> int | None:
    """Ration a mail that the player may not have asked for. Strangers to us get fewest."""
    if not player.has_answered or player.stopped:
        ration = STRANGER_MAILS
    return ration.take(session, player.id, now)
