"""The things measured, each in real processes on loopback, with every commit made durable."""

import re
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from bench.speed.echo import reply_address
from bench.speed.figures import Failed, Unavailable
from bench.speed.replies import SentMail
from bench.speed.scripts import Script
from bench.speed.smtp import Sink
from tests.support.cluster import Cluster
from tests.support.needs import free_port
from tests.support.postgres import Postgres
from tests.support.served import HOST_TOKEN, Client, Served

_ROOT = Path(__file__).parents[2]
_FAULT = re.compile("WARNING|ERROR|Traceback")


@dataclass(frozen=True)
class MailMatch:
    script: Script
    addresses: list[str]
    first_turn: SentMail


@dataclass(frozen=True)
class ApiMatch:
    script: Script
    id: str
    tokens: list[str]


@dataclass(frozen=True)
class Ghostpost:
    client: Client
    sink: Sink

    @property
    def smtp_port(self) -> int:
        return int(self.client.smtp_port)

    def open_by_mail(self, script: Script) -> MailMatch:
        addresses = new_addresses(script.players)
        self._open(script, [{"email": address} for address in addresses])
        for waiting in addresses[1:]:
            self.sink.take(waiting, "notice")
        return MailMatch(script, addresses, self.sink.take(addresses[0], "turn")[0])

    def open_by_api(self, script: Script) -> ApiMatch:
        return self._open(script, [{"name": f"P{seat}"} for seat in range(script.players)])

    def _open(self, script: Script, players: list[dict[str, str]]) -> ApiMatch:
        body = {"game": script.game, "players": players, "seed": script.seed, "invite": False}
        status, match = self.client.api("/matches", body, token=HOST_TOKEN)
        if status != 201:
            raise Failed(f"A match was refused with {status}: {match}")
        return ApiMatch(script, match["id"], [seat["token"] for seat in match["seats"]])


@dataclass(frozen=True)
class Embedded(Ghostpost):
    process: psutil.Process
    store_url: str

    def resident_mb(self) -> float:
        return self.process.memory_info().rss / 1e6


@dataclass(frozen=True)
class BareEcho:
    smtp_port: int
    sink: Sink

    def open_by_mail(self, script: Script) -> MailMatch:
        first, second = addresses = new_addresses(2)
        invented = SentMail(first, "turn", reply_address(second), "<first@example.org>")
        return MailMatch(script, addresses, invented)


MailSite = Ghostpost | BareEcho


def new_addresses(how_many: int) -> list[str]:
    return [f"{secrets.token_hex(9)}@example.org" for _ in range(how_many)]


@contextmanager
def scratch() -> Iterator[Path]:
    """Set TMPDIR to a folder on a real disk if yours is in memory, where a commit costs nothing."""
    with TemporaryDirectory(prefix="ghostpost-speed-") as folder:
        yield Path(folder)


@contextmanager
def embedded() -> Iterator[Embedded]:
    with Sink() as sink, scratch() as folder, Served(folder, relay_url=sink.url) as served:
        store_url = f"sqlite:///{folder / 'data' / 'ghostpost.sqlite3'}"
        try:
            yield Embedded(served, sink, psutil.Process(served.process.pid), store_url)
        finally:
            _pass_on("serve", served.log.read_text())


@contextmanager
def production() -> Iterator[Ghostpost]:
    with Sink() as sink, scratch() as folder, ExitStack() as running:
        with _if_installed():
            cluster = running.enter_context(Cluster(folder, relay=sink, fsync=True))
        try:
            yield Ghostpost(cluster, sink)
        finally:
            for name, part in cluster.parts.items():
                _pass_on(name, part.log)


@contextmanager
def postgres() -> Iterator[Postgres]:
    with _if_installed():
        server = Postgres(fsync=True)
    with server:
        yield server


@contextmanager
def bare_echo() -> Iterator[BareEcho]:
    with Sink() as sink, scratch() as folder:
        port = free_port()
        arguments = port, sink.port, folder / "store"
        with program(sys.executable, "-m", "bench.speed.echo", *arguments):
            yield BareEcho(port, sink)


@contextmanager
def program(*command: object) -> Iterator["subprocess.Popen[str]"]:
    """Run a program of ours that prints "ready" when it is."""
    arguments, pipe = [*map(str, command)], subprocess.PIPE
    with subprocess.Popen(arguments, cwd=_ROOT, stdin=pipe, stdout=pipe, text=True) as process:
        try:
            assert process.stdout
            if "ready\n" not in process.stdout:
                raise Failed(f"This did not start: {' '.join(arguments)}")
            yield process
        finally:
            process.kill()


@contextmanager
def _if_installed() -> Iterator[None]:
    try:
        yield
    except pytest.skip.Exception as skip:
        raise Unavailable(skip.msg) from None


def _pass_on(part: str, log: str) -> None:
    """A part that logs a fault may have spoilt its figure, or be the reason that there is none."""
    if _FAULT.search(log):
        print(f"`{part}` logged:\n{log[-2000:]}", file=sys.stderr)
