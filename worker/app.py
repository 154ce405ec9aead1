"""The Celery app: one task for each job, four queues, and the schedule."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from celery import Celery, beat
from celery.schedules import schedule

from service.jobs.registry import Jobs
from service.runtime.site import Job
from service.store import OUTAGES

log = logging.getLogger(__name__)

SignOfLife = Callable[[], None]
"""Called every few seconds for as long as a part is in touch with Redis."""


class Queue(StrEnum):
    """Each has workers of its own, so that a slow relay, chat hook or bot delays no other."""

    RULINGS = "rulings"
    MAIL = "mail"
    BOTS = "bots"
    POSTS = "posts"


QUEUES = {
    Job.RULE: Queue.RULINGS,
    Job.SWEEP: Queue.RULINGS,
    Job.DELIVER: Queue.MAIL,
    Job.POST: Queue.POSTS,
    Job.ALARM: Queue.BOTS,
    Job.DIGEST: Queue.BOTS,
    Job.PRUNE: Queue.BOTS,
}
# Threads or processes. Sending mostly waits on the relay, and rulings and bots want a core each.
WORKERS = {Queue.RULINGS: 2, Queue.MAIL: 4, Queue.BOTS: 1, Queue.POSTS: 2}
_EVERY_SECONDS = {Job.SWEEP: 1, Job.PRUNE: 600}
_STARTED = time.time() - time.monotonic()


class Scheduler(beat.Scheduler):
    """Keeps its schedule in memory. Celery's default wants a file in the working folder."""

    def adjust(self, n: Any, drift: float = 0) -> Any:
        # Celery wakes 10 ms early and spins until the time, which at idle is 1% of a core.
        return n


def make_app(**settings: object) -> Celery:
    app = Celery("ghostpost", set_as_current=False, fixups=[])
    app.conf.update(
        task_ignore_result=True,
        task_default_queue=Queue.RULINGS.value,
        task_routes={job.value: {"queue": queue.value} for job, queue in QUEUES.items()},
        beat_schedule={
            job.value: {
                "task": job.value,
                "schedule": schedule(every, nowfun=_steady_time),
                # Sweeps that nobody was there to run are not worth running late.
                "options": {"expires": 10 * every},
            }
            for job, every in _EVERY_SECONDS.items()
        },
        result_expires=None,
        worker_enable_remote_control=False,
        worker_disable_rate_limits=True,
        worker_hijack_root_logger=False,
        **settings,
    )
    return app


def add_tasks(app: Celery, jobs: Jobs) -> None:
    for job, run in jobs.items():
        app.task(name=job.value, shared=False, typing=False)(_task(job, run))


def _steady_time() -> datetime:
    """Not the time of day. By that, a beat would wait for as long as the clock was set back."""
    return datetime.fromtimestamp(_STARTED + time.monotonic(), UTC)


def _task(job: Job, run: Callable[..., None]) -> Callable[..., None]:
    def task(*row_ids: int) -> None:
        try:
            run(*row_ids)
        except OUTAGES:
            log.warning("The store is out of reach. The sweep will bring back this %s.", job)

    return task
