"""Where the time of one turn goes: CPU, SQL statements and commits, stage by stage."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from time import thread_time
from typing import Any
from unittest.mock import patch

from bench.speed.figures import Failed, row
from bench.speed.lineup import Lineup
from bench.speed.local import DATABASES, LocalMatch
from bench.speed.overheads import celery_ms, smtp_in_ms, smtp_out_ms
from bench.speed.scripts import Script, duels
from service.inbox import queue as inbox
from service.mail.incoming import intake
from service.mail.outgoing import send
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.outbox import queue as outbox
from service.runtime.site import Job
from service.runtime.tokens import Purpose
from service.runtime.transaction import transaction
from service.web.app import WebConfig, create_app
from tests.support.wiretap import Traffic, tapped
from tests.support.world import World

_STAGES = {
    "intake": (intake, "receive"),
    "submit": (inbox, "submit"),
    "claim": (outbox, "claim"),
    "view": (send, "mail_view"),
    "compose": (send, "compose"),
    "sent": (outbox, "sent"),
}


class Ledger:
    """Charges each cost to the innermost stage that is running. Outside a stage nothing counts."""

    def __init__(self) -> None:
        self.calls: Counter[str] = Counter()
        self.seconds: Counter[str] = Counter()
        self.statements: Counter[str] = Counter()
        self.commits: Counter[str] = Counter()
        self._traffic = Traffic()
        self._stack = [""]
        self._since = thread_time()

    def staged(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*args: Any, **kwargs: Any) -> Any:
            self._settle()
            self._stack.append(name)
            self.calls[name] += 1
            try:
                return function(*args, **kwargs)
            finally:
                self._settle()
                self._stack.pop()

        return run

    @contextmanager
    def watching(self, world: World) -> Iterator[None]:
        jobs = {Job.RULE: self.staged("ruling", world.jobs[Job.RULE])}
        jobs[Job.DELIVER] = self.staged("rest of delivery", world.jobs[Job.DELIVER])
        with ExitStack() as undo:
            undo.enter_context(patch.dict(world.jobs, jobs))
            for name, (module, function) in _STAGES.items():
                staged = self.staged(name, getattr(module, function))
                undo.enter_context(patch.object(module, function, staged))
            undo.enter_context(tapped(world.site.store, self._count))
            yield

    def table(self, turns: int) -> Iterator[str]:
        yield "| Stage | Calls | CPU, ms | Statements | Commits |\n|---|---|---|---|---|"
        columns = (self.calls, 1), (self.seconds, 1000), (self.statements, 1), (self.commits, 1)
        for name, stages in [*((name, [name]) for name in self.calls), ("**all**", self.calls)]:
            sums = (sum(tally[stage] for stage in stages) * scale for tally, scale in columns)
            yield row(name, *(f"{total / turns:.2f}" for total in sums))

    def _count(self, sql: str, values: object) -> None:
        self._traffic(sql, values)
        self.statements[self._stack[-1]] += len(self._traffic.statements) - self.statements.total()
        self.commits[self._stack[-1]] += self._traffic.commits - self.commits.total()

    def _settle(self) -> None:
        now = thread_time()
        self.seconds[self._stack[-1]] += now - self._since  # type: ignore[assignment]
        self._since = now


def report(quick: bool) -> Iterator[str]:
    scripts = duels(2 if quick else 8)
    turns = sum(len(script.turns) for script in scripts)
    with Lineup() as lineup:
        for database, new_world in lineup.start(DATABASES).items():
            for way, play in (("mail", _by_mail), ("API", _by_api)):
                with new_world() as world:
                    play(world, scripts[:1], Ledger())  # warms up
                    play(world, scripts, ledger := Ledger())
                yield f"A GHOUL! turn by {way} on {database}, in one thread:\n"
                yield from ledger.table(turns)
                yield ""
    yield "PostgreSQL's own CPU time is not counted.\n"
    yield "Around those stages:\n\n| What | CPU, ms |\n|---|---|"
    yield row("Embedded Celery, for each ruling and each delivery", f"{celery_ms():.2f}")
    yield row("SMTP in, for each reply", f"{smtp_in_ms():.2f}")
    yield row("SMTP out, for each mail", f"{smtp_out_ms():.2f}")


def _by_mail(world: World, scripts: Sequence[Script], ledger: Ledger) -> None:
    for script in scripts:
        match = LocalMatch(world, script)
        with ledger.watching(world):
            for turn in script.turns:
                match.play(turn)


def _by_api(world: World, scripts: Sequence[Script], ledger: Ledger) -> None:
    post = ledger.staged("rest of request", create_app(world.site, WebConfig()).test_client().post)
    for script in scripts:
        plan = MatchPlan(script.game, [Guest("Ada"), Guest("Bo")], seed=script.seed)
        with transaction(world.site) as tx:
            locked = create_match(tx, plan, Creator.VOUCHING_HOST)
        tokens = [world.site.tokens.issue(Purpose.SEAT, seat.nonce) for seat in locked.seats]
        with ledger.watching(world):
            for turn in script.turns:
                answer = post(
                    f"/api/matches/{locked.row.id}/moves",
                    json={"prompt": turn.prompt, "move": turn.move},
                    headers={"Authorization": f"Bearer {tokens[turn.seat]}"},
                )
                if answer.status_code != 200:
                    raise Failed(f"The API said {answer.status}.")
