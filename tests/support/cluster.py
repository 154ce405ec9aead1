"""A production site: real `web`, `worker`, `beat` and `listen` on real PostgreSQL and Redis."""

import os
import signal
import smtplib
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import psutil

from service.store import Store
from service.store.schema import migrate
from tests.support.needs import eventually
from tests.support.postgres import Postgres
from tests.support.redis_server import RedisServer
from tests.support.served import GHOSTPOST, HOST_TOKEN, Client, environment
from tests.support.smtp_sink import SmtpSink

PARTS = {
    "web": ["web"],
    "worker": ["worker", "--alive-file", "alive"],
    "beat": ["beat", "--alive-file", "alive"],
    "listen": ["listen"],
}


class Part:
    """One command, with a folder, a log and a process group of its own."""

    def __init__(self, folder, arguments, environment):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.arguments, self.environment = folder, arguments, environment
        self.process = None

    @property
    def log(self):
        return (self.folder / "log").read_text(errors="replace")

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def leaves(self):
        """The processes that do the work: gunicorn's, or those of the workers' pools."""
        family = self.descendants()
        parents = {process.ppid() for process in family}
        return [process for process in family if process.pid not in parents]

    def start(self):
        (self.folder / "alive").unlink(missing_ok=True)
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*GHOSTPOST, *self.arguments],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


class Cluster(Client):
    """Use it in a `with`. It has `postgres`, `redis`, `relay`, `store` and `parts` by name.

    `parts` gives each part's arguments. With `relay`, mail goes to that running `SmtpSink`.
    A `password` is put in the URL of each server, for tests that look for it in the logs.
    """

    def __init__(self, folder, *, parts=PARTS, relay=None, fsync=False, password=None, **settings):
        super().__init__()
        self.folder, self.relay, self.parts = folder, relay, {}
        self._arguments, self._settings = parts, settings
        self._fsync, self._password = fsync, password

    def __enter__(self):
        with ExitStack() as self._running:
            self._start_servers()
            self.prepare_store()
            for name, arguments in self._arguments.items():
                part = self.parts[name] = Part(self.folder / name, arguments, self.environment)
                self._running.callback(part.kill)
                part.start()
            for part in self.parts.values():
                self.await_ready(part)
            self._running = self._running.pop_all()
        return self

    def __exit__(self, *_):
        self._running.close()

    def prepare_store(self):
        migrate(self.store)

    @contextmanager
    def extra(self, *arguments):
        """One more part, for a while."""
        part = Part(self.folder / f"extra {arguments[0]}", arguments, self.environment)
        part.start()
        try:
            self.await_ready(part)
            yield part
        finally:
            part.kill()

    def await_ready(self, part):
        eventually(lambda: not part.is_running or self.is_up(part), part.arguments[0], 180)
        assert part.is_running, part.log

    def is_up(self, part):
        if part.arguments[0] == "web":
            return self.is_ready()
        if part.arguments[0] == "listen":
            return self._greets()
        return (part.folder / "alive").exists()

    def _greets(self):
        try:
            with smtplib.SMTP("127.0.0.1", self.smtp_port, "localhost", timeout=60):
                return True
        except OSError:
            return False

    def _start_servers(self):
        enter = self._running.enter_context
        self.postgres, self.redis = enter(Postgres(fsync=self._fsync)), enter(RedisServer())
        self.relay = self.relay or enter(SmtpSink(login=self._password and ("me", self._password)))
        self.database_url = self.postgres.new_database()
        self.store = Store(self.database_url)
        self._running.callback(self.store.close)
        password = f":{self._password}" if self._password else ""
        self.settings = {
            "database_url": self.database_url.replace("@", f"{password}@"),
            "redis_url": self.redis.url.replace(
                "//", f"//default{password}@" if password else "//"
            ),
            "relay_url": self.relay.url,
            "http": f"127.0.0.1:{self.http_port}",
            "smtp_in": f"127.0.0.1:{self.smtp_port}",
            "host_token": HOST_TOKEN,
        } | self._settings
        self.environment = environment(**self.settings)
