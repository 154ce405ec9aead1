"""Faults that last a while, and the true account of when they did."""

from collections.abc import Iterable
from itertools import cycle

from bench.simulation.machine import Machine
from bench.simulation.story import DAY, HOUR, MINUTE, Story
from service.mail.outgoing.smtp_errors import RelayDown, TryLater

Span = tuple[float, float]

# Retries back off, and a clock that steps back puts off all that is due.
_AFTERMATH = HOUR


class Troubles:
    def __init__(self, story: Story, machine: Machine) -> None:
        self._story, self._machine = story, machine
        self.outages: list[Span] = []
        self.calm_from = self.clock_right_from = 0.0
        self._relay_down_until = self._posts_fail_until = self._refused_until = 0.0
        self._refused = ""
        kinds = [self._outage, self._clock_step, self._relay_down, self._refusal, self._posts_fail]
        self._kinds = cycle(story.dice.sample(kinds, len(kinds)))

    def strike(self, address: str) -> None:
        """`address` is the one to refuse, if that is what happens."""
        story, kind = self._story, next(self._kinds)
        if seconds := kind(address):
            story.tell(f"trouble {kind.__name__} for {seconds} s")
            self.calm_from = max(self.calm_from, story.now + seconds + _AFTERMATH)

    def at_the_relay(self, recipient: str) -> None:
        story = self._story
        if story.now < self._relay_down_until:
            # Until a mail fails, a relay that is down has cost nobody anything.
            self.outages.append((story.now, self._relay_down_until))
            story.counts["Faults: mails that found the relay down"] += 1
            raise RelayDown("Connection refused")
        if story.now < self._refused_until and recipient == self._refused:
            story.counts["Faults: mails refused for now"] += 1
            raise TryLater("450 Try again later")

    @property
    def posts_fail(self) -> bool:
        return self._story.now < self._posts_fail_until

    def time_to_move(self, since: float, absences: Iterable[Span]) -> float:
        """How much of the time since then was neither an outage nor one of these absences."""
        free, now = 0.0, self._story.now
        for start, end in sorted([*self.outages, *absences, (now, now)]):
            free += max(min(start, now) - since, 0)
            since = max(since, end)
        return free

    def _outage(self, _: str) -> float:
        story, machine = self._story, self._machine
        if not machine.is_up:
            return 0
        seconds = story.dice.choice([2, 20, 5 * MINUTE, HOUR, 5 * HOUR, 4 * DAY])
        story.counts["Faults: outages of the whole site"] += 1
        self.outages.append((story.now, story.now + seconds))
        machine.stop()
        story.after(seconds, machine.start)
        return seconds

    def _clock_step(self, _: str) -> float:
        story, machine = self._story, self._machine
        if story.now <= self.clock_right_from:
            return 0
        seconds = story.dice.choice([MINUTE, 20 * MINUTE, 3 * HOUR])
        story.counts["Faults: clock steps"] += 2
        machine.set_clock(story.dice.choice([-HOUR, -5 * MINUTE, -3, 3, 5 * MINUTE, HOUR]))
        story.tell(f"the clock is wrong by {machine.clock_error} s")
        story.after(seconds, machine.set_clock, 0)
        self.clock_right_from = story.now + seconds + _AFTERMATH
        return seconds

    def _relay_down(self, _: str) -> float:
        seconds = self._story.dice.choice([10, 5 * MINUTE, HOUR])
        self._relay_down_until = max(self._relay_down_until, self._story.now + seconds)
        return seconds

    def _refusal(self, address: str) -> float:
        if self._story.now < self.calm_from:
            return 0
        self._refused, self._refused_until = address, self._story.now + 30 * MINUTE
        return 30 * MINUTE

    def _posts_fail(self, _: str) -> float:
        if self._story.now < self.calm_from:
            return 0
        self._posts_fail_until = self._story.now + 30 * MINUTE
        return 30 * MINUTE
