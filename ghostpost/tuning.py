"""The settings of the allocator and the garbage collector for a long-running process."""

import ctypes
import gc
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before any thread starts. Glibc would give each a heap that it seldom hands back."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def freeze_gc() -> None:
    """Call once the parts are made. All that exists by then lives for ever.

    Left to itself, the collector would walk it again and again, pausing a turn for 100 ms, and
    would copy a forked worker's shared memory by touching it.
    """
    gc.freeze()
    gc.set_threshold(10_000)
