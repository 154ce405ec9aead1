"""Keeping count of the time in which a player could not have moved.

The count is one number for the whole site. A clock notes it when it starts and adds the difference,
so giving time back costs one write however many clocks are running.
"""

from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from service.runtime.site import Config, Site
from service.store import Heartbeat, OutboxPause, Seat, SiteValue, lock

SWEEP = "sweep"
MAILBOX = "mailbox"
WEB = "web"
LISTEN = "listen"

_MAILBOX_READ_AT = "mailbox read at"
_SKIPPED = "time skipped"

HEARTBEAT_EVERY = timedelta(seconds=4)
SILENT_AFTER = timedelta(seconds=15)
# A part that the host has stopped running must not hold every clock for ever.
RETIRED_AFTER = timedelta(days=7)
_LONG_GAP = timedelta(days=1)
# A machine that starts each day in 1970 would add up gaps that no date can be set back by.
_MOST_SKIPPED = timedelta(days=100 * 365)

_TOTAL = select(Heartbeat.downtime).where(Heartbeat.part == SWEEP)


def is_silent(heard: datetime, now: datetime) -> bool:
    """A heartbeat from the future is from before the clock was set back, so it proves nothing."""
    return abs(now - heard) > SILENT_AFTER


def total_downtime(session: Session) -> float:
    """In seconds, since the site began."""
    return session.connection().scalar(_TOTAL) or 0


def up_until(session: Session, config: Config, now: datetime) -> datetime:
    """The moment up to which all downtime is counted and all mail is taken in."""
    moments = [heartbeat.at for heartbeat in expected_heartbeats(session, config, now).values()]
    if config.has_mailbox and (read_at := session.get(SiteValue, _MAILBOX_READ_AT)):
        moments.append(datetime.fromisoformat(read_at.value))
    return min(moments, default=now)


def is_deadline_near(site: Site) -> bool:
    """A deadline that waits for `up_until` is looked at again every second. Reminders count too."""
    is_due = col(Seat.due_at) <= site.now() + timedelta(seconds=1)
    due = select(Seat.id).where(is_due, col(Seat.clock_from).is_not(None))
    with site.store.read() as session:
        return session.exec(due.order_by(col(Seat.due_at)).limit(1)).first() is not None


def send_heartbeat(site: Site, part: str) -> None:
    """Note that this part, by which moves come in, is working."""
    with site.store.write() as session:
        _beat(session, part, site.now())


def mailbox_is_read(site: Site) -> None:
    """Note that all mail so far is taken in. A heartbeat says only that the connection is up."""
    with site.store.write() as session:
        _beat(session, MAILBOX, now := site.now())
        session.merge(SiteValue(name=_MAILBOX_READ_AT, value=now.isoformat()))


def add_downtime(site: Site, time: timedelta) -> None:
    """For an outage that came to light only afterwards."""
    with site.store.write() as session:
        lock(session, f"pulse:{SWEEP}")
        if sweep := session.get(Heartbeat, SWEEP):
            sweep.downtime += time.total_seconds()


def count_downtime(site: Site, *, restarted: bool = False) -> None:
    """Count the time since the last sweep as downtime, if anything was down in it."""
    with site.store.write() as session:
        lock(session, f"pulse:{SWEEP}")
        now = site.now()
        heartbeats = expected_heartbeats(session, site.config, now)
        sweep = heartbeats.get(SWEEP) or Heartbeat(part=SWEEP, at=now)
        pause = session.get(OutboxPause, 1)
        silent = [each.at for each in heartbeats.values() if is_silent(each.at, now)]
        if (
            restarted
            or silent
            or (site.config.has_mailbox and MAILBOX not in heartbeats)
            # While no mail goes out, a player cannot learn that their move was refused.
            or (pause and now - pause.until < HEARTBEAT_EVERY)
        ):
            # A silence that the last sweep could not yet notice counts from its beginning.
            since = min([sweep.at, *(at for at in silent if sweep.at - at <= SILENT_AFTER)])
            sweep.downtime += max((now - since).total_seconds(), 0)
        if now - sweep.at > _LONG_GAP:
            _note_skip(session, now, now - sweep.at)
        sweep.at = now
        session.add(sweep)


def lately_skipped(site: Site, within: timedelta) -> timedelta:
    """The long gaps between sweeps, which may be steps of the clock, until none is that recent."""
    with site.store.write(durable=False) as session:
        lock(session, f"pulse:{SWEEP}")
        now, sweep = site.now(), session.get(Heartbeat, SWEEP)
        since_sweep = now - sweep.at if sweep and now - sweep.at > _LONG_GAP else timedelta()
        if noted := session.get(SiteValue, _SKIPPED):
            total, latest = _read_skips(noted)
            if abs(now - since_sweep - latest) <= within:
                return total + since_sweep
            session.delete(noted)
    return since_sweep


def set_heartbeats_back(session: Session, now: datetime, step: timedelta) -> None:
    """Left in the future, a dead part's heartbeat would look fresh once the clock reached it."""
    for heartbeat in session.exec(select(Heartbeat).where(Heartbeat.at > now)).all():
        heartbeat.at -= step
    read_at = session.get(SiteValue, _MAILBOX_READ_AT)
    if read_at and (at := datetime.fromisoformat(read_at.value)) > now:
        read_at.value = (at - step).isoformat()


def expected_heartbeats(session: Session, config: Config, now: datetime) -> dict[str, Heartbeat]:
    def counts(heartbeat: Heartbeat) -> bool:
        if heartbeat.part == MAILBOX:
            return config.has_mailbox
        return heartbeat.part == SWEEP or now - heartbeat.at < RETIRED_AFTER

    return {
        heartbeat.part: heartbeat
        for heartbeat in session.exec(select(Heartbeat))
        if counts(heartbeat)
    }


def _note_skip(session: Session, now: datetime, gap: timedelta) -> None:
    if noted := session.get(SiteValue, _SKIPPED):
        gap = min(gap + _read_skips(noted)[0], _MOST_SKIPPED)
    session.merge(SiteValue(name=_SKIPPED, value=f"{gap.total_seconds()} {now.isoformat()}"))


def _read_skips(noted: SiteValue) -> tuple[timedelta, datetime]:
    seconds, latest = noted.value.split()
    return timedelta(seconds=float(seconds)), datetime.fromisoformat(latest)


def _beat(session: Session, part: str, now: datetime) -> None:
    lock(session, f"pulse:{part}")
    session.merge(Heartbeat(part=part, at=now))
