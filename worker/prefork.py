"""The workers of a site on Redis, as a program's main loop."""

import multiprocessing
import signal
import threading
from collections.abc import Mapping
from typing import Any

from celery import Celery, bootsteps, platforms, signals

from worker.app import Queue, SignOfLife

_SIGN_EVERY_SECONDS = 5
_ONCE_CONSUMING = ("celery.worker.consumer.tasks:Tasks",)


def run_workers(
    app: Celery, processes: Mapping[Queue, int], alive: SignOfLife, stopping: threading.Event
) -> bool:
    """One worker for each queue. If one dies all stop, for whatever supervises us to start afresh.

    Says whether the stop was asked for. The caller must hold no connection, since this forks.
    """
    signals.setup_logging.connect(lambda **_: None, weak=False)  # or Celery replaces our logging
    app.steps["consumer"].update((_showing_life(alive), _ForgetFetched))
    fork = multiprocessing.get_context("fork").Process
    workers = [fork(target=_work, args=(app, *each, stopping)) for each in processes.items()]
    for worker in workers:
        worker.start()
    while not stopping.wait(0.5) and all(worker.is_alive() for worker in workers):
        pass
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join()
    return stopping.is_set()


def _work(app: Celery, queue: Queue, processes: int, stopping: threading.Event) -> None:
    platforms.set_pdeathsig("SIGTERM")  # type: ignore[attr-defined]
    # Until Celery has put in its own handler, a stop must not be swallowed by our parent's.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if stopping.is_set():
        return
    app.Worker(
        hostname=f"{queue}@%h",
        queues=[queue.value],
        pool_cls="prefork",
        concurrency=processes,
        quiet=True,
        redirect_stdouts=False,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    ).start()


class _ForgetFetched(bootsteps.StartStopStep):
    """Kombu would put back what it has fetched ahead, or with Redis gone dump it in a file.

    The sweep brings it back anyway.
    """

    requires = _ONCE_CONSUMING

    def start(self, parent: Any) -> None:
        parent.task_consumer.channel.do_restore = False


def _showing_life(alive: SignOfLife) -> type[bootsteps.StartStopStep]:
    class ShowLife(bootsteps.StartStopStep):
        """Celery starts this with each connection, and cancels the timer when that is lost."""

        requires = _ONCE_CONSUMING

        def start(self, parent: Any) -> None:
            alive()
            parent.timer.call_repeatedly(_SIGN_EVERY_SECONDS, alive)

    return ShowLife
