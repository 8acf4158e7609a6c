"""Who runs first: the window, then the workers that it is waiting for, then the model threads.

Each time a NumPy or Qt call lets go of the interpreter's lock, another thread can take it. With
hundreds of such calls in a frame, a busy neighbour would double the frame's time.
"""

import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum

# The wait is bounded, so that a window that is always drawing starves nothing.
_LONGEST_WAIT_SECONDS = 0.015
_AWAKE_SECONDS, _NAP_SECONDS = 0.001, 0.00005


class Priority(IntEnum):
    """The lowest goes first. Each value is also that thread's niceness."""

    WINDOW = 0
    WORKER = 5
    MODEL = 10


_holders: Counter[Priority] = Counter()
_changed = threading.Condition()
_awake = threading.local()


@contextmanager
def taking_priority(rank: Priority = Priority.WINDOW) -> Iterator[None]:
    """Meanwhile, threads of a later rank wait in `give_way`."""
    with _changed:
        _holders[rank] += 1
    try:
        yield
    finally:
        with _changed:
            _holders[rank] -= 1
            _changed.notify_all()


def give_way(rank: Priority) -> bool:
    """For a background thread to call often. False if its turn did not come in time."""

    def free() -> bool:
        return not any(count for other, count in _holders.items() if other < rank)

    if threading.current_thread() is threading.main_thread():
        return True
    # Small NumPy calls let go of the interpreter's lock too briefly for a waiting thread to wake,
    # yet often enough that Python never forces a switch. A real sleep lets that thread in.
    if (now := time.perf_counter()) > getattr(_awake, "until", 0.0):
        time.sleep(_NAP_SECONDS)
        _awake.until = now + _AWAKE_SECONDS
    with _changed:
        return _changed.wait_for(free, _LONGEST_WAIT_SECONDS)


def set_thread_priority(rank: Priority) -> None:
    """Let the calling thread be the one to wait for a core. Only Linux ranks threads apart."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), rank)
