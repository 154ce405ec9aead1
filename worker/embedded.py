"""A real Celery worker and beat, as threads of the one process."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.app.trace import setup_worker_optimizations
from celery.beat import Service
from celery.concurrency.base import BasePool, apply_target

from service.runtime.site import Job
from worker.app import QUEUES, WORKERS, Queue, Scheduler, make_app


class LanePool(BasePool):
    """Celery's thread pool, but with separate threads for each queue."""

    signal_safe = False

    def on_start(self) -> None:
        self._lanes = {
            queue: ThreadPoolExecutor(threads, thread_name_prefix=queue)
            for queue, threads in WORKERS.items()
        }

    def on_stop(self) -> None:
        # What is cancelled is still in the store, and the next start takes it up.
        for lane in self._lanes.values():
            lane.shutdown(wait=False, cancel_futures=True)
        for lane in self._lanes.values():
            lane.shutdown()

    def on_apply(
        self, target: Any, args: Any, kwargs: Any, callback: Any, accept_callback: Any, **_: Any
    ) -> Any:
        lane = self._lanes[QUEUES[Job(args[0])]]
        return lane.submit(apply_target, target, args, kwargs, callback, accept_callback)


def embedded_app() -> Celery:
    return make_app(
        broker_url="memory://localhost",
        broker_transport="worker.memory:Transport",
        # Acknowledgements reach this broker late, and a limit on prefetch would wait for them.
        worker_prefetch_multiplier=0,
    )


@contextmanager
def running(app: Celery) -> Iterator[None]:
    setup_worker_optimizations(app)  # as `celery worker` does
    is_ready = threading.Event()
    worker = app.WorkController(
        pool_cls=LanePool,
        concurrency=sum(WORKERS.values()),
        queues=list(Queue),
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        ready_callback=lambda _: is_ready.set(),
    )
    thread = threading.Thread(target=worker.start, name="worker", daemon=True)
    thread.start()
    while not is_ready.wait(0.1):
        if not thread.is_alive():
            raise RuntimeError("The embedded worker did not start.")
    beat = Service(app, max_interval=1, scheduler_cls=Scheduler)
    threading.Thread(target=beat.start, name="beat", daemon=True).start()
    try:
        yield
    finally:
        beat.stop()
        worker.stop()
