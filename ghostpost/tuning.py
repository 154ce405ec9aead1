"""The garbage collector's settings for a long-running process."""

import gc


def freeze_gc() -> None:
    """Call once the parts are made. All that exists by then lives for ever.

    Left to itself, the collector would walk it again and again, pausing a turn for 100 ms, and
    would copy a forked worker's shared memory by touching it.
    """
    gc.freeze()
    gc.set_threshold(10_000)
