"""The host's caps on how many mails go in an hour and in a day."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from service.outbox.pause import pause_for
from service.runtime.pending_mail import MailContent, Share
from service.runtime.rate_limits import RateLimit
from service.runtime.site import Config
from service.runtime.strangers import share_of
from service.runtime.transaction import Transaction
from service.store import OutboxRow, RateLimitUse, lock

_KEY = "out"
_DAILY = "mail-a-day"
# Both are short, so that a cap which the host has raised is soon noticed.
_PAUSE = timedelta(minutes=1)
_LONGEST_HOLD = timedelta(hours=1)


def take(tx: Transaction, row: OutboxRow) -> bool:
    """Counts one mail against each cap. If one is reached, pauses and returns False."""
    taken: list[RateLimit] = []
    for period, cap in _caps(tx.site.config).items():
        if cap.take(tx.session, _KEY, tx.now) is None:
            for each in taken:
                each.give_back(tx.session, _KEY)
            pause_for(tx, _PAUSE, f"The cap of {cap.most} mails {period} is reached")
            return False
        taken.append(cap)
    if share := _own_share(row):
        for cap in taken:
            cap.count(tx.session, share, tx.now)
    return True


def give_back(tx: Transaction, row: OutboxRow) -> None:
    for cap in _caps(tx.site.config).values():
        for whose in filter(None, (_KEY, _own_share(row))):
            cap.give_back(tx.session, whose)


def reserved_until(tx: Transaction) -> datetime | None:
    """The last quarter of the daily cap is for mail that cannot wait. Says when to look again."""
    cap = _caps(tx.site.config).get("a day")
    return _full_until(tx, cap, _KEY, _unreserved(cap)) if cap else None


def share_spent_until(tx: Transaction, row: OutboxRow) -> datetime | None:
    """Mail that no match under way needs has a share of each cap, and none of its last quarter."""
    caps = _caps(tx.site.config).values()
    if not (caps and MailContent.of(row).share):
        return None
    waits = []
    for cap in caps:
        lock(tx.session, cap.key(_KEY))  # as `take` will
        waits.append(_full_until(tx, cap, _KEY, _unreserved(cap)))
        if share := _own_share(row):
            waits.append(_full_until(tx, cap, share, share_of(cap.most)))
    until = max(filter(None, waits), default=None)
    # At least a minute, or every held mail would be looked at for each place that comes free.
    return until and max(until, tx.now + _PAUSE)


def _own_share(row: OutboxRow) -> str | None:
    share: str | None = row.content.get("share")
    return None if share == Share.UNPROVEN else share


def _unreserved(cap: RateLimit) -> int:
    return cap.most - (cap.most + 2) // 4


def _full_until(tx: Transaction, cap: RateLimit, whose: str, most: int) -> datetime | None:
    expires_at = col(RateLimitUse.expires_at)
    uses = select(expires_at).where(RateLimitUse.key == cap.key(whose), expires_at > tx.now)
    freed = tx.session.exec(uses.order_by(expires_at.desc()).offset(most - 1).limit(1)).first()
    return freed and min(freed, tx.now + _LONGEST_HOLD)


def _caps(config: Config) -> dict[str, RateLimit]:
    caps = {}
    if config.mails_per_day is not None:
        caps["a day"] = RateLimit(_DAILY, config.mails_per_day, timedelta(days=1))
    if config.mails_per_hour is not None:
        caps["an hour"] = RateLimit("mail", config.mails_per_hour, timedelta(hours=1))
    return caps
