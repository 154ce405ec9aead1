"""Limits that hold across processes, each over a sliding window."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, func, select

from service.store import RateLimitUse, lock


@dataclass(frozen=True)
class RateLimit:
    name: str
    most: int
    per: timedelta

    def key(self, whose: object) -> str:
        """Of the stored uses, and of the lock on them."""
        return f"{self.name}:{whose}"

    def take(self, session: Session, whose: object, now: datetime) -> int | None:
        """Use one and say how many are left, or `None` if there was none."""
        lock(session, self.key(whose))
        left = self.left(session, whose, now)
        if left <= 0:
            return None
        self.count(session, whose, now)
        return left - 1

    def count(self, session: Session, whose: object, now: datetime) -> None:
        session.add(RateLimitUse(key=self.key(whose), expires_at=now + self.per))

    def give_back(self, session: Session, whose: object) -> None:
        latest = select(func.max(RateLimitUse.id)).where(RateLimitUse.key == self.key(whose))
        session.exec(delete(RateLimitUse).where(col(RateLimitUse.id) == latest.scalar_subquery()))

    def refill(self, session: Session, whose: object) -> None:
        session.exec(delete(RateLimitUse).where(col(RateLimitUse.key) == self.key(whose)))

    def free_at(self, session: Session, whose: object) -> datetime:
        """When all that has been used is back."""
        uses = select(func.max(RateLimitUse.expires_at))
        return session.exec(uses.where(RateLimitUse.key == self.key(whose))).one()

    def left(self, session: Session, whose: object, now: datetime) -> int:
        live = RateLimitUse.key == self.key(whose), col(RateLimitUse.expires_at) > now
        return self.most - session.exec(select(func.count()).where(*live)).one()
