"""A real server program, run in the foreground on loopback from a folder of its own."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest

from tests.support.needs import eventually, free_port


def account(name):
    """The named system account if we are root, and otherwise our own."""
    return pwd.getpwnam(name) if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


class Daemon:
    """Use it in a `with`. `stop`, `start` and `restart` keep the port and the data."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        # pytest's own temporary folders are closed to the accounts that servers switch to.
        self.folder = Path(tempfile.mkdtemp(prefix=f"ghostpost-{type(self).__name__.lower()}-"))
        self.folder.chmod(0o755)
        self._log = self.folder / "server.log"
        self._log.touch()
        self._process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def pid(self):
        return self._process.pid

    @property
    def log(self):
        return self._log.read_text(errors="replace")

    def start(self):
        if not self._process:
            self._launch()
            eventually(self._is_up, f"{type(self).__name__} to start")

    def stop(self):
        if not self._process:
            return
        process, self._process = self._process, None
        process.send_signal(self.stop_signal)
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        # Children may outlive their master, and go on serving the clients that they have.
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def restart(self):
        self.stop()
        self.start()

    def close(self):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _launch(self):
        raise NotImplementedError

    def _spawn(self, *command, **options):
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                start_new_session=True,
                **options,
            )

    def _is_up(self):
        if self._process.poll() is not None:
            pytest.fail(f"{type(self).__name__} did not start:\n{self.log}")
        try:
            return self._answers()
        except OSError:
            return False

    def _answers(self):
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as connection:
            return bool(connection.recv(1))
