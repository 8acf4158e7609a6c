"""The runs of a race take turns, so that they leave the window a core or two."""

import os
import threading

_SEATS = max(1, (os.cpu_count() or 1) - 2)


class Turns:
    """A queue of threads, of which the first few may work."""

    def __init__(self, seats: int = _SEATS) -> None:
        self._seats = seats
        self._queue: list[int] = []
        self._changed = threading.Condition()

    def wait(self) -> None:
        """Go to the back of the queue, and wait for a seat."""
        me = threading.get_ident()
        with self._changed:
            self.leave()
            self._queue.append(me)
            self._changed.wait_for(lambda: me in self._queue[: self._seats])

    def leave(self) -> None:
        with self._changed:
            if threading.get_ident() in self._queue:
                self._queue.remove(threading.get_ident())
                self._changed.notify_all()
