"""The beat of a site on Redis, as a program's main loop."""

import logging
import threading
from typing import Any

from celery import Celery

from worker.app import Scheduler, SignOfLife

log = logging.getLogger(__name__)

# On Windows, Ctrl-C is noticed only once a wait has timed out.
_LONGEST_WAIT = 1.0


def run_beat(app: Celery, alive: SignOfLife, stopping: threading.Event) -> None:
    scheduler = _PatientScheduler(app, alive)
    while not stopping.wait(min(scheduler.tick(), _LONGEST_WAIT)):
        pass


class _PatientScheduler(Scheduler):
    """Celery's own would block while Redis is away, or log a page of trace every second."""

    producer: Any = None

    def __init__(self, app: Celery, alive: SignOfLife) -> None:
        super().__init__(app)
        self._alive = alive
        self._is_cut_off = False

    def apply_entry(self, entry: Any, producer: object = None) -> None:
        try:
            self.app.send_task(entry.task, retry=False, **entry.options)
        except Exception as error:
            if not self._is_cut_off:
                log.warning("Cannot reach Redis (%s). Sweeps wait for it.", type(error).__name__)
            self._is_cut_off = True
        else:
            self._is_cut_off = False
            self._alive()
