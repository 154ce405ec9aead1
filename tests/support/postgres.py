"""A PostgreSQL cluster of the tests' own."""

import os
import signal
import subprocess
import uuid
from pathlib import Path

import psycopg

from tests.support.daemon import Daemon, account
from tests.support.needs import program


class Postgres(Daemon):
    """`url` names the maintenance database. `new_database` makes an empty one for a test."""

    stop_signal = signal.SIGINT  # The fast shutdown, which does not wait for clients to leave.

    def __init__(self, *, fsync=False):
        versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = Path(program("initdb", *versions)).resolve().parent
        super().__init__()
        self._fsync = fsync
        self._data = self.folder / "data"
        self.url = self._url_of("postgres")

    def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url_of(name)

    def _url_of(self, database):
        return f"postgresql://ghostpost@127.0.0.1:{self.port}/{database}"

    def _launch(self):
        owner = account("nobody")  # PostgreSQL refuses to run as root.
        os.chown(self.folder, owner.pw_uid, -1)
        as_owner = {"user": owner.pw_uid, "group": owner.pw_gid} if os.geteuid() == 0 else {}
        if not self._data.exists():
            options = ["--username=ghostpost", "--auth=trust", "--encoding=UTF8", "--no-locale"]
            subprocess.run(
                [self._programs / "initdb", *options, "--no-sync", self._data],
                check=True,
                stdout=subprocess.DEVNULL,
                cwd=self.folder,
                **as_owner,
            )
        self._spawn(
            self._programs / "postgres",
            f"-D{self._data}",
            f"--port={self.port}",
            "--listen_addresses=127.0.0.1",
            "--unix_socket_directories=",
            "--max_connections=200",
            f"--fsync={'on' if self._fsync else 'off'}",
            **as_owner,
        )

    def _answers(self):
        try:
            psycopg.connect(self.url, connect_timeout=30).close()
        except psycopg.OperationalError:
            return False
        return True
