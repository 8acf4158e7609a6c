"""The runs of a race take turns, so that they leave the window a core or two."""

import os
import threading

_SEATS = max(1, (os.cpu_count() or 1) - 2)


class Scheduler:
    """A few seats. The playhead waits for the run that is furthest behind, so that goes first."""

    def __init__(self, seats: int = _SEATS) -> None:
        self._seats = seats
        self._seated: set[int] = set()
        self._waiting: dict[int, int] = {}
        self._changed = threading.Condition()

    def wait(self, steps: int) -> None:
        """Give up any seat, and wait for one."""
        me = threading.get_ident()

        def is_next() -> bool:
            first = min(self._waiting, key=self._waiting.__getitem__)
            return first == me and len(self._seated) < self._seats

        with self._changed:
            self._waiting[me] = steps
            self.leave()
            self._changed.wait_for(is_next)
            del self._waiting[me]
            self._seated.add(me)
            self._changed.notify_all()

    def leave(self) -> None:
        with self._changed:
            self._seated.discard(threading.get_ident())
            self._changed.notify_all()
