"""The service's wake-up call, made through Celery."""

import logging
import time
from typing import Protocol

from celery import Celery

from service.runtime.site import Job

log = logging.getLogger(__name__)

# A broker that hangs would otherwise cost its whole timeout to every call.
_REST_SECONDS = 2


class Bell(Protocol):
    """Rung by the worker that has ruled on a row, for the request that waits on it."""

    def ring(self, inbox_id: int) -> None: ...

    def wait(self, inbox_id: int, seconds: float) -> None: ...


class CeleryWake:
    def __init__(self, app: Celery, bell: Bell) -> None:
        self._app = app
        self._rests_until = 0.0
        self.ruled = bell.ring
        self.await_ruled = bell.wait

    def __call__(self, job: Job, *row_ids: int) -> None:
        if time.monotonic() < self._rests_until:
            return
        try:
            # The workers declare the queues. Celery would do it again for every call.
            self._app.send_task(job.value, row_ids, ignore_result=True, declare=[])
        except Exception as error:
            self._rests_until = time.monotonic() + _REST_SECONDS
            log.warning("Cannot wake a worker (%s). The sweep will.", type(error).__name__)
