"""Play whole matches on a production site while its parts fail: python -m bench.soak

Every match is played beforehand by the engine alone, so the one right outcome is known. The seed
fixes the deals, the moves, their ways in and the order of the faults, but not their timing.
"""

import math
import random
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import click
import psutil
from sqlmodel import col, func, select, update

from engine import GAMES
from engine.record import verify
from service.runtime.site import real_time
from service.store import OUTAGES, Delivery, InboxRow, MailKind, OutboxPause, OutboxRow
from tests.support.cluster import PARTS, Cluster
from tests.support.scripted import Crowd, Script

_FAULT_SECONDS = 1.5
_LONGEST_WAIT = timedelta(seconds=3)


class Faults:
    def __init__(self, cluster: Cluster, chance: random.Random) -> None:
        self.done: Counter[str] = Counter()
        self._cluster, self._chance = cluster, chance
        self._orphaned_at = real_time()
        self._upcoming = self._shuffled_rounds()

    def strike(self) -> None:
        fault = next(self._upcoming)
        fault()
        self.done[fault.__name__.replace("_", " ")] += 1

    def hurry(self) -> None:
        """Cut short the outbox's waits, which last minutes: back-offs, pauses and dead claims.

        This moves due times and nothing else. Finding and redoing the work is left to the site.
        """
        now = real_time()
        soon, tried_at = now + _LONGEST_WAIT, col(OutboxRow.tried_at)
        is_orphan = (col(OutboxRow.delivery) == Delivery.SENDING) & (tried_at < self._orphaned_at)
        is_put_off = col(OutboxRow.delivery) == Delivery.DEFERRED
        waiting = update(OutboxRow).where(col(OutboxRow.due_at) > soon, is_orphan | is_put_off)
        with suppress(*OUTAGES), self._cluster.store.write() as session:
            session.exec(waiting.values(due_at=soon))
            session.exec(
                update(OutboxPause).where(col(OutboxPause.until) > soon).values(until=soon)
            )

    def _shuffled_rounds(self) -> Iterator[Callable[[], None]]:
        faults = [
            self.worker_killed,
            self.pool_processes_killed,
            self.redis_flushed,
            self.redis_restarted,
            self.postgresql_restarted,
            self.relay_refusing,
            self.relay_hanging,
            self.relay_stopped,
        ]
        while True:
            yield from self._chance.sample(faults, len(faults))

    def worker_killed(self) -> None:
        worker = self._cluster.parts["worker"]
        worker.kill()
        self._orphaned_at = real_time()
        worker.start()
        self._cluster.await_ready(worker)

    def pool_processes_killed(self) -> None:
        pool = self._cluster.parts["worker"].leaves()
        for process in self._chance.sample(pool, min(3, len(pool))):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._orphaned_at = real_time()

    def redis_flushed(self) -> None:
        self._cluster.redis.flush()

    def redis_restarted(self) -> None:
        self._briefly(self._cluster.redis.stop, self._cluster.redis.start)

    def postgresql_restarted(self) -> None:
        self._briefly(self._cluster.postgres.stop, self._cluster.postgres.start)
        self._orphaned_at = real_time()

    def relay_refusing(self) -> None:
        relay, step = self._cluster.relay, self._chance.choice(["MAIL", "RCPT", "DATA"])
        self._briefly(lambda: relay.refuse(at=step), relay.behave)

    def relay_hanging(self) -> None:
        relay, step = self._cluster.relay, self._chance.choice(["MAIL", "RCPT", "DATA"])
        self._briefly(lambda: relay.hang(at=step), relay.behave)

    def relay_stopped(self) -> None:
        self._briefly(self._cluster.relay.stop, self._cluster.relay.start)

    def _briefly(self, begin: Callable[[], None], end: Callable[[], None]) -> None:
        begin()
        time.sleep(_FAULT_SECONDS)
        end()


@dataclass(frozen=True)
class Report:
    figures: dict[str, int]
    faults: dict[str, int]
    problems: list[str]


def soak(
    cluster: Cluster,
    matches: int,
    seed: str,
    minutes: float,
    moves_apart: int,
    most_faults: float = math.inf,
) -> Report:
    """A fault strikes whenever `moves_apart` more moves have been acknowledged."""
    chance, games = random.Random(seed), list(GAMES)
    scripts = [
        Script(games[n % len(games)], f"{seed}{n}", 2 + (n % 7 == 6), bots=int(n % 3 == 0))
        for n in range(matches)
    ]
    faults, began = Faults(cluster, chance), time.monotonic()
    crowd = Crowd(cluster, scripts)
    cluster.relay.on_mail = crowd.receive
    for script in scripts:
        script.start(cluster)
    with crowd:
        struck_at = 0
        while not (crowd.is_done and _is_idle(cluster)) and not crowd.surprises:
            if time.monotonic() - began > minutes * 60:
                crowd.surprises.append(f"Not done after {minutes} minutes")
            elif _moves(crowd) >= struck_at + moves_apart and faults.done.total() < most_faults:
                faults.strike()
                struck_at = _moves(crowd)
            faults.hurry()
            time.sleep(0.1)
    figures = {"matches": matches, "seconds": round(time.monotonic() - began), **crowd.tally}
    problems = [*crowd.surprises, *_check_records(cluster, scripts), *_check_rows(cluster, crowd)]
    return Report(figures, faults.done, problems)


def _moves(crowd: Crowd) -> int:
    return int(crowd.tally["moves by mail"] + crowd.tally["moves by API"])


def _is_idle(cluster: Cluster) -> bool:
    with cluster.store.read() as session:
        return not any(
            session.exec(select(func.count()).where(col(table.due_at).is_not(None))).one()
            for table in (InboxRow, OutboxRow)
        )


def _check_records(cluster: Cluster, scripts: list[Script]) -> Iterator[str]:
    for script in scripts:
        status, record = cluster.api(f"/matches/{script.id}/record")
        if status != 200:
            yield f"Match {script.seed} has not ended"
        elif not (verify(record).over and script.agrees_with(record)):
            yield f"Match {script.seed} went otherwise than its script"


def _check_rows(cluster: Cluster, crowd: Crowd) -> Iterator[str]:
    with cluster.store.read() as session:
        rulings = session.exec(select(InboxRow.notices)).all()
        owed = session.exec(select(OutboxRow)).all()
    kinds = Counter(ruling[-1]["kind"] if ruling else "no ruling" for ruling in rulings)
    if kinds != (due := Counter(moved=_moves(crowd), refused=crowd.tally["late replies"])):
        yield f"The rulings should be {due}, and are {kinds}"
    # A Message-ID is a token, which begins with its row's nonce.
    arrived = [name.strip("< ")[: len(owed[0].nonce)] for name in crowd.message_ids]
    yield from check_mail(owed, arrived)


def check_mail(owed: Sequence[OutboxRow], arrived: Sequence[str]) -> Iterator[str]:
    """A stale mail may have arrived all the same, from a try whose answer was lost."""
    stale = {mail.nonce for mail in owed if _went_stale(mail, owed)}
    due = [mail for mail in owed if mail.nonce not in stale]
    if unsent := Counter(mail.delivery for mail in due if mail.delivery != Delivery.SENT):
        yield f"Mail was not sent: {unsent}"
    came = [nonce for nonce in arrived if nonce not in stale]
    if sorted(came) != sorted(mail.nonce for mail in due):
        yield f"{len(due)} mails were owed, and {len(came)} different ones arrived"


def _went_stale(mail: OutboxRow, owed: Sequence[OutboxRow]) -> bool:
    """As docs/delivery.md allows, once every turn is over. No daily cap holds back a receipt."""
    if mail.delivery != Delivery.DROPPED:
        return False
    turns = (each.id for each in owed if (each.seat_id, each.kind) == (mail.seat_id, MailKind.TURN))
    return mail.kind == MailKind.REMINDER or (mail.kind == MailKind.TURN and mail.id > min(turns))


@click.command()
@click.option("--matches", type=click.IntRange(1), default=100, show_default=True)
@click.option("--seed", default="soak", show_default=True, help="Small letters and digits.")
@click.option("--minutes", default=30.0, show_default=True, help="Give up after this long.")
@click.option("--moves-apart", default=150, show_default=True, help="Moves between two faults.")
def main(matches: int, seed: str, minutes: float, moves_apart: int) -> None:
    parts = PARTS | {"other worker": [*PARTS["worker"], "--processes", "1"]}
    with tempfile.TemporaryDirectory() as folder, Cluster(Path(folder), parts=parts) as cluster:
        report = soak(cluster, matches, seed, minutes, moves_apart)
        for name, part in cluster.parts.items() if report.problems else ():
            click.echo(f"The end of the log of {name}:\n{part.log[-3000:]}", err=True)
    for name, figure in [*sorted(report.figures.items()), *sorted(report.faults.items())]:
        click.echo(f"| {name} | {figure:,} |")
    if report.problems:
        raise click.ClickException("\n".join(report.problems))
    click.echo("Every match ended as scripted, every move counted once and every mail arrived.")


if __name__ == "__main__":
    main()
