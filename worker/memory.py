"""What stands in for Redis when everything runs in one process."""

import threading
from collections import OrderedDict
from queue import Empty
from typing import Any

from kombu.transport import memory

_published = threading.Event()


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        super()._put(queue, message, **kwargs)
        _published.set()


class Transport(memory.Transport):
    """Kombu's memory transport looks for work once a second. This one is woken by each publish.

    Kombu's hooks for a transport, `_put` and `_deliver`, have private names, so pyproject.toml caps
    its version.
    """

    Channel = Channel

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        assert self.cycle
        while True:
            _published.clear()
            try:
                self.cycle.get(self._deliver, timeout=timeout)
                return
            except Empty:
                if not _published.wait(timeout):
                    raise TimeoutError from None


class LocalBell:
    """Remembers its latest rings, since a ruling can be quicker than the request that awaits it."""

    _REMEMBERS = 1000

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._bells: OrderedDict[int, threading.Event] = OrderedDict()

    def ring(self, inbox_id: int) -> None:
        self._bell(inbox_id).set()

    def wait(self, inbox_id: int, seconds: float) -> None:
        self._bell(inbox_id).wait(seconds)

    def _bell(self, inbox_id: int) -> threading.Event:
        with self._lock:
            bell = self._bells.setdefault(inbox_id, threading.Event())
            if len(self._bells) > self._REMEMBERS:
                self._bells.popitem(last=False)
            return bell
