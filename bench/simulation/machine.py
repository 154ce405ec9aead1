"""The service on its machine: a clock that may be wrong, workers that die, and outages."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import TypeVar
from unittest.mock import patch

from bench.simulation.story import ERROR, Story
from service.jobs.registry import Jobs
from service.jobs.sweep import resume
from service.matches import decks
from service.runtime.site import Config, Job, Site
from service.store import Store
from service.store.schema import migrate
from tests.support.wiretap import tapped

EPOCH = datetime(2027, 3, 1, 12, tzinfo=UTC)

Result = TypeVar("Result")

_DOOMED = 0.05  # the share of jobs and requests that are given only so many steps
_LIVES = {20: 3, 80: 6, 400: 1}  # at most this many, by weight
_LOST, _LATE, _REPEATED = 0.02, 0.04, 0.01  # shares of wake-up calls

_DUE = [
    f"SELECT min({column}) AS at FROM {table} WHERE {column} > :after"
    for table, column in [
        ("inbox", "due_at"),
        ("outbox", "due_at"),
        ("seat", "due_at"),
        ("player", "digest_at"),
    ]
]
_FIRST_DUE = f"SELECT min(at) FROM ({' UNION ALL '.join(_DUE)})"


class Crash(BaseException):
    """The process has died, or was not there."""


class Machine:
    """It is also the site's wake-up call. `peek` reads the store with no risk of a crash."""

    jobs: Jobs
    after_work: Callable[[], None]

    def __init__(self, story: Story, path: Path, config: Config) -> None:
        self.story, self.clock_error = story, 0.0
        self.site = Site(Store(f"sqlite:///{path}"), self, config, self.clock)
        self.peek = sqlite3.connect(path, isolation_level=None)
        self.is_up = True
        self._wakes: list[tuple[Job, tuple[int, ...]]] = []
        self._ruled: set[int] = set()
        self._steps_left: int | None = None
        self._owes_sweep = True

    @contextmanager
    def running(self) -> Iterator[None]:
        """While this lasts, the seed is the source of every key, nonce and deal."""
        store, log = self.site.store, logging.getLogger("service")
        with ExitStack() as stack:
            for each in (
                patch("secrets.token_bytes", Random(f"secrets {self.story.seed}").randbytes),
                patch("time.monotonic", lambda: self.story.now),
                patch.multiple(log, handlers=[_NoErrors(self.story)], propagate=False),
                closing(store),
                closing(self.peek),
            ):
                stack.enter_context(each)
            migrate(store)
            with store.write() as session:
                # A process reads a deck once, which would make its first site a step longer.
                decks.deck_text(session, decks.choose_deck(session, "candy", decks.STANDARD))
            stack.enter_context(tapped(store, self.step, self.step))
            yield

    # Crashes.

    def step(self, *_: object) -> None:
        """From the fatal step on every step fails, so no `finally` can tidy up the store."""
        if self._steps_left == 0:
            raise Crash
        if self._steps_left:
            self._steps_left -= 1

    def run(self, work: Callable[[], Result], *, mortal: bool = True) -> Result:
        if not self.is_up:
            raise Crash
        story, outer = self.story, self._steps_left
        is_doomed = mortal and story.chance(_DOOMED)
        self._steps_left = story.dice.randrange(story.pick(_LIVES)) if is_doomed else None
        try:
            return work()
        except Crash:
            if self._steps_left == 0:
                story.counts["Faults: crashes"] += 1
                story.tell("crash")
                self.site.store.close()
                self._owes_sweep = True
            raise
        finally:
            self._steps_left = None
            self.after_work()
            self._steps_left = outer

    def stop(self) -> None:
        self.is_up = False
        self._wakes.clear()

    def start(self) -> None:
        """As `serve` does or, half of the time, as production does."""
        self.is_up = self._owes_sweep = True
        if self.story.chance(0.5):
            resume(self.site)

    # Wake-up calls.

    def __call__(self, job: Job, *row_ids: int) -> None:
        self.step()
        story, call = self.story, (job, row_ids)
        if story.chance(_LOST):
            story.counts["Faults: wake-up calls lost"] += 1
            self._owes_sweep = True
        elif story.chance(_LATE):
            story.after(story.within(3), self._wakes.append, call)
        else:
            self._wakes += [call] * (1 + story.chance(_REPEATED))
        self.step()

    def ruled(self, inbox_id: int) -> None:
        self.step()
        self._ruled.add(inbox_id)

    def await_ruled(self, inbox_id: int, seconds: float) -> None:
        while self._wakes and inbox_id not in self._ruled:
            self._work_once()
        if inbox_id not in self._ruled:
            self.skip_to(self.story.now + seconds)
            self.work()

    def work(self) -> None:
        while self._wakes:
            self._work_once()

    def _work_once(self) -> None:
        job, row_ids = self._wakes.pop(self.story.dice.randrange(len(self._wakes)))
        self.story.tell(f"job {job} {row_ids}")
        self._owes_sweep &= job != Job.SWEEP
        with suppress(Crash):
            self.run(lambda: self.jobs[job](*row_ids))

    # Time.

    def clock(self) -> datetime:
        return EPOCH + timedelta(seconds=self.story.now + self.clock_error)

    def set_clock(self, error: float) -> None:
        self.clock_error, self._owes_sweep = error, True

    def next_sweep_at(self) -> float | None:
        """The first sweep that may find something to do. All others are skipped."""
        if not self.is_up:
            return None
        if self._owes_sweep:
            return self.story.now + 1
        due = min(filter(None, (self._first_due(self._stamp()), self._paused_until())), default="")
        if not due:
            return None
        return self.story.now + (_moment(due) - self.clock()).total_seconds() + 0.001

    def skip_to(self, moment: float) -> None:
        """Heartbeats move on as the skipped sweeps would have moved them.

        Not so in a pause of the outbox, which each of those sweeps would have counted as downtime.
        """
        passed = timedelta(seconds=moment - self.story.now)
        if passed <= timedelta():
            return
        if self.is_up and not self._paused_until():
            for part, at in self.peek.execute("SELECT part, at FROM pulse").fetchall():
                moved = _stamp(_moment(at) + passed)
                self.peek.execute("UPDATE pulse SET at = ? WHERE part = ?", (moved, part))
        self.story.now = moment
        if self.is_up and (self._owes_sweep or (self._first_due("") or "9") <= self._stamp()):
            self._wakes.append((Job.SWEEP, ()))

    def _first_due(self, after: str) -> str | None:
        return self.peek.execute(_FIRST_DUE, {"after": after}).fetchone()[0]

    def _paused_until(self) -> str | None:
        paused = "SELECT max(until) FROM pause WHERE until > ?"
        return self.peek.execute(paused, (self._stamp(),)).fetchone()[0]

    def _stamp(self) -> str:
        return _stamp(self.clock())


class _NoErrors(logging.Handler):
    def __init__(self, story: Story) -> None:
        super().__init__(logging.ERROR)
        self._story = story

    def emit(self, record: logging.LogRecord) -> None:
        self._story.fail(ERROR, self.format(record))


def _stamp(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S.%f}"


def _moment(stamp: str) -> datetime:
    return datetime.fromisoformat(stamp).replace(tzinfo=UTC)
