"""The host's caps on how many mails go in an hour and in a day."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from service.outbox.pause import pause_for
from service.runtime.rate_limits import RateLimit
from service.runtime.site import Config
from service.runtime.transaction import Transaction
from service.store import RateLimitUse

_KEY = "out"
_DAILY = "mail-a-day"
# Both are short, so that a cap which the host has raised is soon noticed.
_PAUSE = timedelta(minutes=1)
_LONGEST_HOLD = timedelta(hours=1)


def take(tx: Transaction) -> bool:
    """Counts one mail against each cap. If one is reached, pauses and returns False."""
    taken: list[RateLimit] = []
    for period, cap in _caps(tx.site.config).items():
        if cap.take(tx.session, _KEY, tx.now) is None:
            for each in taken:
                each.give_back(tx.session, _KEY)
            pause_for(tx, _PAUSE, f"The cap of {cap.most} mails {period} is reached")
            return False
        taken.append(cap)
    return True


def give_back(tx: Transaction) -> None:
    for cap in _caps(tx.site.config).values():
        cap.give_back(tx.session, _KEY)


def reserved_until(tx: Transaction) -> datetime | None:
    """The last quarter of the daily cap is for mail that cannot wait. Says when to look again."""
    most = tx.site.config.mails_per_day
    if most is None:
        return None
    unreserved = most - (most + 2) // 4
    expires_at = col(RateLimitUse.expires_at)
    uses = select(expires_at).where(RateLimitUse.key == f"{_DAILY}:{_KEY}", expires_at > tx.now)
    freed = tx.session.exec(
        uses.order_by(expires_at.desc()).offset(unreserved - 1).limit(1)
    ).first()
    return freed and min(freed, tx.now + _LONGEST_HOLD)


def _caps(config: Config) -> dict[str, RateLimit]:
    caps = {}
    if config.mails_per_day is not None:
        caps["a day"] = RateLimit(_DAILY, config.mails_per_day, timedelta(days=1))
    if config.mails_per_hour is not None:
        caps["an hour"] = RateLimit("mail", config.mails_per_hour, timedelta(hours=1))
    return caps
