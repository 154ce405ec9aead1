"""Tests that need a server or a browser skip without it, except in CI, where they fail."""

import os
import shutil
import socket
import time

import pytest

_SERVER_FOLDERS = ["/usr/sbin", "/usr/local/sbin"]


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(name, *folders):
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"], *_SERVER_FOLDERS])
    return shutil.which(name, path=path) or missing(f"{name} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, what="a condition", seconds=60):
    """Wait for a true result. The limit only ends a hang; it asserts no speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"Gave up waiting for {what}")
        time.sleep(0.02)
    return result
