"""Open pages that wait for news. They hold no thread, and one watcher looks for them all."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from flask import Response, request
from sqlmodel import Session

from service.store import OUTAGES, Store
from service.views.pulses import Pulse, ReadPulses

# The key in the ASGI scope under which a view leaves the pulse to wait on, and its value now.
WAITS_FOR = "ghostpost.waits_for"


def answer_pulse(session: Session, pulse: Pulse) -> Response | None:
    """The answer is held back for as long as it is the one in the request's `Pulse-Seen`."""
    if (now := pulse.read(session)) is None:
        return None
    if now == request.headers.get("Pulse-Seen"):
        request.environ.get("asgi.scope", {})[WAITS_FOR] = pulse, now
    return Response(now, content_type="text/plain")


class WaitingRoom:
    """It looks at its own pace and compares only pulses, so its timing gives no secret away."""

    def __init__(self, store: Store, places: int) -> None:
        self._store, self._places = store, places
        self._waiting: dict[asyncio.Future[bool], tuple[Pulse, str]] = {}
        self._watcher: asyncio.Task[None] | None = None

    def has_room(self) -> bool:
        return len(self._waiting) < self._places

    @contextmanager
    def place(self, pulse: Pulse, seen: str) -> Iterator[asyncio.Future[bool]]:
        """The future ends once the pulse is no longer `seen`, or with False if the room closes."""
        news: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting[news] = pulse, seen
        if self._watcher is None or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            yield news
        finally:
            del self._waiting[news]

    def close(self) -> None:
        """Any thread may call it. The pages are let go at the next look."""
        self._places = 0

    async def _watch(self) -> None:
        while self._waiting:
            # A look costs more the more pages wait, so a crowd is looked for less often.
            await asyncio.sleep(min(0.25 + len(self._waiting) / 4000, 1))
            if not self._places:
                _wake(self._waiting, has_news=False)
                return
            # A page that comes during the query may have seen a later pulse than the query does.
            waiting = self._waiting.copy()
            with suppress(*OUTAGES):
                _wake(await asyncio.to_thread(self._changed, waiting), has_news=True)

    def _changed(
        self, waiting: Mapping[asyncio.Future[bool], tuple[Pulse, str]]
    ) -> list[asyncio.Future[bool]]:
        keys: dict[ReadPulses, set[str | int]] = defaultdict(set)
        for pulse, _ in waiting.values():
            keys[pulse.read_many].add(pulse.key)
        with self._store.read() as session:
            now = {read_many: read_many(session, keys[read_many]) for read_many in keys}
        return [
            news
            for news, (pulse, seen) in waiting.items()
            if now[pulse.read_many].get(pulse.key) != seen
        ]


def _wake(pages: Iterable[asyncio.Future[bool]], has_news: bool) -> None:
    for news in pages:
        if not news.done():
            news.set_result(has_news)
