"""The thread that draws has the floor, and background threads give way to it.

Each time a NumPy or Qt call lets go of the interpreter's lock, another thread can take it. With
hundreds of such calls in a frame, a busy neighbour would double the frame's time.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# The wait is bounded, so that a window that is always drawing starves nothing.
_LONGEST_WAIT_SECONDS = 0.015
_free = threading.Event()
_free.set()


@contextmanager
def holding_the_floor() -> Iterator[None]:
    """For the GUI thread, while it draws."""
    was_free = _free.is_set()
    _free.clear()
    try:
        yield
    finally:
        if was_free:
            _free.set()


def give_way() -> bool:
    """For other threads to call often. False if the floor did not come free in time."""
    return threading.current_thread() is threading.main_thread() or _free.wait(
        _LONGEST_WAIT_SECONDS
    )


def lower_priority() -> None:
    """Let the calling thread be the one to wait for a core. Only Linux ranks threads apart."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 6)
