"""Keeping count of the time in which a player could not have moved.

The count is one number for the whole site. A clock notes it when it starts and adds the difference,
so giving time back costs one write however many clocks are running.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import func, select

from service.runtime.site import Config, Site
from service.store import Heartbeat, OutboxPause, Query, Session, lock

SWEEP = "sweep"
MAILBOX = "mailbox"
WEB = "web"
LISTEN = "listen"

HEARTBEAT_EVERY = timedelta(seconds=4)
SILENT_AFTER = timedelta(seconds=15)
# A part that the host has stopped running must not hold every clock for ever.
RETIRED_AFTER = timedelta(days=7)

DOWNTIME = func.coalesce(
    select(Heartbeat.downtime).where(Heartbeat.part == SWEEP).scalar_subquery(), 0.0
)
"""As a column, for a query to bring along."""

_PULSES = Query(select(Heartbeat))


@dataclass(frozen=True)
class Uptime:
    """`vouched` is the moment up to which all downtime is counted and all mail is taken in."""

    downtime: float
    vouched: datetime


def read_uptime(session: Session, config: Config, now: datetime) -> Uptime:
    pulses = expected_heartbeats(session.fetch(_PULSES), config, now)
    sweep = pulses.get(SWEEP)
    heard = min((pulse.at for pulse in pulses.values()), default=now)
    return Uptime(sweep.downtime if sweep else 0, heard)


def send_heartbeat(site: Site, part: str) -> None:
    """A way in says that it is working."""
    with site.store.write() as session:
        lock(session, f"pulse:{part}")
        session.merge(Heartbeat(part=part, at=site.now()))


def count_downtime(site: Site, *, restarted: bool = False) -> None:
    """Count the time since the last sweep as downtime, if anything was down in it."""
    with site.store.write() as session:
        lock(session, f"pulse:{SWEEP}")
        now = site.now()
        pulses = expected_heartbeats(session.exec(select(Heartbeat)), site.config, now)
        sweep = pulses.get(SWEEP) or Heartbeat(part=SWEEP, at=now)
        pause = session.get(OutboxPause, 1)
        silent = [pulse.at for pulse in pulses.values() if now - pulse.at > SILENT_AFTER]
        if (
            restarted
            or silent
            or (site.config.has_mailbox and MAILBOX not in pulses)
            # While no mail goes out, a player cannot learn that their move was refused.
            or (pause and now - pause.until < HEARTBEAT_EVERY)
        ):
            # A silence that the last sweep could not yet notice counts from its beginning.
            since = min([sweep.at, *(at for at in silent if sweep.at - at <= SILENT_AFTER)])
            sweep.downtime += max((now - since).total_seconds(), 0)
        sweep.at = now
        session.add(sweep)


def expected_heartbeats(
    pulses: Iterable[Heartbeat], config: Config, now: datetime
) -> dict[str, Heartbeat]:
    def counts(pulse: Heartbeat) -> bool:
        if pulse.part == MAILBOX:
            return config.has_mailbox
        return pulse.part == SWEEP or now - pulse.at < RETIRED_AFTER

    return {pulse.part: pulse for pulse in pulses if counts(pulse)}
