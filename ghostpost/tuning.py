"""What suits the interpreter to a long life. docs/performance.md has the figures."""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path

_CORE_IN_STAT = 36  # counted from the end of the program's name; see proc_pid_stat(5)


def settle_in() -> None:
    """Call once the parts are made. All that exists by then lives for ever.

    Left to itself, the collector would walk it again and again, pausing a turn for 100 ms, and
    would copy a forked worker's shared memory by touching it.
    """
    gc.freeze()
    gc.set_threshold(10_000)


def keep_to_one_core() -> None:
    """Call before any thread starts, to stay on the core that the system has chosen for us.

    Only one thread runs Python at a time, so a second core adds nothing. But each hand-over to a
    thread on another core drags the interpreter's data along, which makes a turn a quarter dearer.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            fields = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()
            os.sched_setaffinity(0, {int(fields[_CORE_IN_STAT])})
