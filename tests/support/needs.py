"""Tests that need a server or a browser skip without it, except in CI, where they fail."""

import os
import random
import shutil
import socket
import time
from contextlib import suppress

import pytest

_SERVER_FOLDERS = ["/usr/sbin", "/usr/local/sbin"]
# Below the ports that the system hands to outgoing connections, one of which could take a server's
# while it starts or restarts. Each xdist worker has a stretch of its own.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 10
_FIRST_PORT = 10_000 + 2000 * _WORKER + random.SystemRandom().randrange(1000)
_PORTS = iter(range(_FIRST_PORT, _FIRST_PORT + 1000))


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"], *_SERVER_FOLDERS])
    return shutil.which(name, path=path) or missing(f"{name} is not installed")


def free_port():
    for port in _PORTS:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("No port is free")


def eventually(condition, what="a condition", seconds=60):
    """Wait for a true result. The limit only ends a hang; it asserts no speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}")
        time.sleep(0.02)
    return result
