import sys

import pytest

from tests.support.host import ghostpost
from tests.support.served import Served

# A signal that another thread receives interrupts no wait of the main one, just as on Windows.
CTRL_C_AS_ON_WINDOWS = """
import pathlib, signal, threading, time
from ghostpost.cli import main

def press():
    while not pathlib.Path("press").exists():
        time.sleep(0.02)
    signal.pthread_kill(threading.get_ident(), signal.SIGINT)

threading.Thread(target=press, daemon=True).start()
main()
"""


@pytest.mark.slow
def test_ctrl_c_stops_serve_though_it_interrupts_no_wait(tmp_path):
    with Served(tmp_path, command=[sys.executable, "-c", CTRL_C_AS_ON_WINDOWS]) as served:
        (tmp_path / "press").touch()
        assert served.process.wait(60) == 0


@pytest.mark.parametrize("command", ["web", "worker"])
def test_a_part_that_windows_cannot_run_says_so(monkeypatch, command):
    ghostpost(command, "--help")
    monkeypatch.setattr(sys, "platform", "win32")
    assert "ghostpost serve" in ghostpost(command, code=1, redis_url="redis://127.0.0.1:1")
