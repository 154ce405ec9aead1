"""Whether the site's own processes are at work."""

from collections.abc import Iterator
from datetime import datetime

from redis import RedisError

from ghostpost.cli.common import counted, when
from ghostpost.doctor.finding import Finding, fail, ok, skip, warn
from ghostpost.settings import Settings
from service.admin.health import turns_strangers_away
from service.admin.stuck import Stuck, find_stuck, recently_failed
from service.runtime.downtime import MAILBOX, SWEEP
from service.runtime.site import Job, Site
from worker.redis_broker import redis_client

_BACKLOGS = {
    Job.RULE: ("ruling", "rulings"),
    Job.DELIVER: ("mail", "mail"),
    Job.POST: ("push or chat post", "posts"),
    Job.ALARM: ("deadline or bot move", "bots"),
}


def check_broker(settings: Settings) -> Finding:
    if not settings.redis_url:
        return skip("broker", "No Redis is set, and `ghostpost serve` needs none.")
    try:
        with redis_client(settings.redis_url) as redis:
            redis.ping()
    except (RedisError, ValueError, TypeError) as error:
        # The message may quote a badly escaped password as if it were the host or the port.
        return fail(
            "broker",
            f"Redis does not answer ({type(error).__name__}).",
            "Start Redis, or mend the host, port and password in GHOSTPOST_REDIS_URL.",
        )
    return ok("broker", "Redis answers.")


def check_work(site: Site) -> Iterator[Finding]:
    stuck = find_stuck(site)
    if SWEEP not in stuck.silent:
        yield ok("workers", "A worker and a beat are alive.")
        if not stuck.backlogs:
            yield ok("queues", "No ruling, mail, post or bot move is overdue.")
    yield from troubles(stuck)
    if stuck.set_aside:
        text = f"Set aside after several tries: {counted(len(stuck.set_aside), 'item')}."
        yield fail("queues", text, "See: ghostpost stuck")
    if stuck.refused:
        text = f"The relay keeps refusing {counted(len(stuck.refused), 'mail')}."
        yield warn("outbox", text, "See: ghostpost stuck")
    if turns_strangers_away(site):
        yield warn(
            "outbox",
            "The bound on mail to addresses that have never answered is reached.",
            "Matches go on. If newcomers are the cause, raise GHOSTPOST_VISITOR_LIMIT or the caps.",
        )
    if failed := recently_failed(site):
        text = f"{counted(len(failed), 'mail')} of the last week did not arrive."
        yield warn("outbox", text, f"For the latest cause: ghostpost mail {failed[0].address}")


def troubles(stuck: Stuck) -> Iterator[Finding]:
    for part, heard in stuck.silent.items():
        yield _from_the_future(part, heard) if heard and heard > stuck.at else _silence(part, heard)
    for backlog in stuck.backlogs:
        what, queue = _BACKLOGS[backlog.job]
        yield fail(
            "queues",
            f"A {what} has been due since {when(backlog.since)} UTC ({backlog.count} overdue).",
            f"Check that Ghostpost runs. In production, add: ghostpost worker --queue {queue}",
        )
    if stuck.pause:
        yield fail(
            "outbox",
            f"No mail has gone out since {when(stuck.pause.since)} UTC: {stuck.pause.reason}",
            "The mail is kept, and goes by itself. Once the cause is gone: ghostpost retry --all",
        )


def _from_the_future(part: str, heard: datetime) -> Finding:
    return fail(
        "workers",
        f"The last sign of life from the {part} is dated {when(heard)} UTC, which is yet to come.",
        "If the system clock was set back, that part has not run since, so start it. "
        "If not, put the clocks of the site's machines in step.",
    )


def _silence(part: str, heard: datetime | None) -> Finding:
    since = f"since {when(heard)} UTC" if heard else "yet"
    if part == SWEEP:
        text = f"No sweep has run {since}, so no worker or no beat is alive."
        advice = "Run `ghostpost serve`, or else `ghostpost worker` and `ghostpost beat`."
    elif part == MAILBOX:
        text = f"The mailbox has not been read {since}. All clocks stand still."
        advice = "Run `ghostpost serve` or `ghostpost listen`, and read its log."
    else:
        text = f"`ghostpost {part}` has been silent {since}. All clocks stand still."
        advice = "Start it again. If you no longer run it, the clocks go on after a week."
    return fail("workers", text, advice)
