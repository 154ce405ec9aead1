"""The site at a glance, for the host's first page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session, col, func, select

from service.admin.stuck import Stuck, find_stuck, recently_failed
from service.runtime.downtime import SWEEP, expected_heartbeats, is_silent, total_downtime
from service.runtime.site import Site
from service.runtime.strangers import site_has_room
from service.runtime.transaction import Transaction
from service.store import IS_MAIL, Heartbeat, MatchRow, OutboxRow, Status

_RECENT_MAILS = 1000


@dataclass(frozen=True)
class Health:
    """`heard` says when each part last worked, and `unreached` whose mail has lately failed."""

    stuck: Stuck
    heard: Mapping[str, datetime | None]
    downtime: timedelta
    matches: Mapping[str, int]
    recent_mails: Counter[str]
    unreached: Sequence[str]


def site_health(site: Site) -> Health:
    stuck = find_stuck(site, most=1)
    unreached = list(dict.fromkeys(mail.address for mail in recently_failed(site)))
    by_status = select(MatchRow.status, func.count()).group_by(col(MatchRow.status))
    with site.store.read() as session:
        heartbeats = expected_heartbeats(session, site.config, site.now())
        return Health(
            stuck=stuck,
            heard=stuck.silent | {part: each.at for part, each in heartbeats.items()},
            downtime=timedelta(seconds=total_downtime(session)),
            matches=dict.fromkeys(Status, 0) | dict(session.exec(by_status).all()),
            recent_mails=recent_deliveries(session),
            unreached=unreached,
        )


def recent_deliveries(session: Session) -> Counter[str]:
    """What became of the latest mails."""
    mails = select(OutboxRow.delivery).where(IS_MAIL).order_by(col(OutboxRow.id).desc())
    return Counter(session.exec(mails.limit(_RECENT_MAILS)))


def is_running(site: Site) -> bool:
    with site.store.read() as session:
        sweep = session.get(Heartbeat, SWEEP)
    return sweep is not None and not is_silent(sweep.at, site.now())


def turns_strangers_away(site: Site) -> bool:
    with site.store.read() as session:
        return not site_has_room(Transaction(site, session))
