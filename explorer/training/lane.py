"""Background work where only the newest request matters."""

import threading
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from explorer.model.limits import Cancelled
from explorer.training.floor import give_way, lower_priority

T = TypeVar("T")


class Lane(Generic[T]):
    """Runs one job at a time on a thread that exists only while there is work.

    A job yields results, coarse ones first. It may yield None merely to be interruptible, and to
    give way to the window. Once it has given a result, a newer request ends it. `deliver`
    is called by `collect`, on the collecting thread.
    """

    def __init__(self, deliver: Callable[[T], None]) -> None:
        self._deliver = deliver
        self._lock = threading.Lock()
        self._waiting: Callable[[], Iterable[T | None]] | None = None
        self._result: T | None = None
        self._generation = self._running = 0
        self._thread: threading.Thread | None = None

    @property
    def busy(self) -> bool:
        with self._lock:
            return self._thread is not None or self._result is not None

    def request(self, job: Callable[[], Iterable[T | None]]) -> None:
        with self._lock:
            self._waiting = job
            if self._thread is None:
                self._start()

    def cancel(self) -> None:
        """Drop what is waiting, running or uncollected."""
        with self._lock:
            self._generation += 1
            self._waiting = self._result = None

    def collect(self) -> None:
        with self._lock:
            result, self._result = self._result, None
        if result is not None:
            self._deliver(result)

    def pause(self) -> None:
        """For a job to call often, when it cannot yield. It raises `Cancelled` to end the job."""
        if self._running != self._generation:
            raise Cancelled
        give_way()

    def join(self) -> None:
        while thread := self._thread:
            thread.join()

    def _start(self) -> None:
        self._thread = threading.Thread(target=self._work, name="lane")
        self._thread.start()

    def _work(self) -> None:
        lower_priority()
        try:
            while job := self._waiting:
                with self._lock:
                    if job is not self._waiting:
                        continue
                    self._waiting, self._running = None, self._generation
                self._run(job)
        finally:
            with self._lock:
                self._thread = None
                if self._waiting:
                    self._start()

    def _run(self, job: Callable[[], Iterable[T | None]]) -> None:
        given = False
        try:
            self.pause()
            for result in job():
                with self._lock:
                    if self._running != self._generation:
                        return
                    if result is not None:
                        self._result, given = result, True
                    if given and self._waiting:
                        return
                if result is None:
                    self.pause()
        except Cancelled:
            return
