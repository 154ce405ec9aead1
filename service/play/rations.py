"""Limits that hold across processes, each over a sliding window."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import col, delete, func, select

from engine.chance import digest
from service.store import Player, Session, Tally, lock

_DAY = timedelta(days=1)
_MONTH = timedelta(days=31)


@dataclass(frozen=True)
class Ration:
    name: str
    most: int
    per: timedelta

    def take(self, session: Session, whose: object, now: datetime) -> int | None:
        """Use one and say how many are left, or `None` if there was none."""
        key = f"{self.name}:{whose}"
        lock(session, key)
        left = self.left(session, whose, now)
        if left <= 0:
            return None
        session.add(Tally(key=key, expires_at=now + self.per))
        return left - 1

    def give_back(self, session: Session, whose: object) -> None:
        latest = select(func.max(Tally.id)).where(Tally.key == f"{self.name}:{whose}")
        session.exec(delete(Tally).where(col(Tally.id) == latest.scalar_subquery()))

    def refill(self, session: Session, whose: object) -> None:
        session.exec(delete(Tally).where(col(Tally.key) == f"{self.name}:{whose}"))

    def left(self, session: Session, whose: object, now: datetime) -> int:
        live = Tally.key == f"{self.name}:{whose}", col(Tally.expires_at) > now
        return self.most - session.exec(select(func.count()).where(*live)).one()


SEAT_ANSWERS = Ration("answers", 50, _DAY)
UNPROVEN_ANSWERS = Ration("unproven", 5, _DAY)
STRANGER_MAILS = Ration("stranger", 3, _MONTH)
# Whatever the daily rations allow, mail that is never taken up soon stops.
UNHEEDED = Ration("unheeded", 10, _MONTH)
INVITATIONS = Ration("invitations", 20, _DAY)
NUDGES = Ration("nudges", 1, _DAY)
# What one seat can have the others told by changing its mind again and again.
CHANGES_OF_MIND = Ration("changes", 5, _DAY)
TALK = Ration("talk", 200, _DAY)


def approach(session: Session, player: Player, ration: Ration, now: datetime) -> int | None:
    """Ration a mail that the player may not have asked for. Strangers to us get fewest."""
    if not player.has_answered or player.stopped:
        ration = STRANGER_MAILS
    return ration.take(session, player.id, now)


def solicit(
    session: Session, player: Player, ration: Ration, now: datetime, friend: Player | None = None
) -> bool:
    """Ration a mail that anyone can cause, and that invites the player to do something.

    All strangers share one allowance. A `friend` has their own, which no stranger can use up.
    """
    return (
        UNHEEDED.left(session, mailbox_of(player, friend), now) > 0
        and approach(session, player, ration, now) is not None
        and UNHEEDED.take(session, mailbox_of(player, friend), now) is not None
    )


def heed(session: Session, player: Player, friend: Player | None = None) -> None:
    """The player has taken up such a mail, so more are welcome."""
    UNHEEDED.refill(session, mailbox_of(player, friend))


def mailbox_of(player: Player, friend: Player | None = None) -> str:
    """The same for `a.da+1@` and `ada+2@`, which many providers deliver to one person."""
    local, _, domain = (player.address or "").rpartition("@")
    return digest(f"{local.partition('+')[0].replace('.', '')}@{domain} {friend and friend.id}")
