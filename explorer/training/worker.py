"""Background work where only the newest request matters."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Generic, TypeVar

from explorer.model.limits import Cancelled
from explorer.training.priority import Priority, give_way, set_thread_priority, taking_priority

T = TypeVar("T")

# A job that has waited for the window then has this long. Otherwise a window that is always drawing
# would let it take one small step in each frame.
_TURN_SECONDS = 0.002


class Worker(Generic[T]):
    """Runs one job at a time, on a thread that sleeps while there is none.

    A job yields results, coarse ones first. It may yield None merely to be interruptible, and to
    give way to the window. Once it has given a result, a newer request ends it. `collect` calls
    `deliver` on the collecting thread, and raises there whatever a job has raised.
    """

    def __init__(self, deliver: Callable[[T], None]) -> None:
        self._deliver = deliver
        self._pool = ThreadPoolExecutor(1, "worker", set_thread_priority, (Priority.WORKER,))
        self._futures: list[Future[None]] = []
        self._lock = threading.Lock()
        self._waiting: Callable[[], Iterable[T | None]] | None = None
        self._result: T | None = None
        self._generation = self._running = 0
        self._turn_ends = 0.0
        self._closed = False

    @property
    def busy(self) -> bool:
        return bool(self._futures)

    def request(self, job: Callable[[], Iterable[T | None]]) -> None:
        with self._lock:
            replaced, self._waiting = self._waiting, job
        if replaced is None and not self._closed:
            self._futures.append(self._pool.submit(self._run_the_newest))

    def cancel(self) -> None:
        """Drop what is waiting, running or uncollected."""
        with self._lock:
            self._generation += 1
            self._waiting = self._result = None

    def collect(self) -> None:
        while self._futures and self._futures[0].done():
            self._futures.pop(0).result()
        with self._lock:
            result, self._result = self._result, None
        if result is not None:
            self._deliver(result)

    def pause(self) -> None:
        """For a job to call often, when it cannot yield. It raises `Cancelled` to end the job."""
        if self._running != self._generation:
            raise Cancelled
        if (now := time.perf_counter()) > self._turn_ends:
            give_way(Priority.WORKER)
            if (woken := time.perf_counter()) > now + _TURN_SECONDS:
                self._turn_ends = woken + _TURN_SECONDS

    def join(self) -> None:
        """Wait until no job is running."""
        wait(self._futures)

    def close(self) -> None:
        """Stop for good, and wait for the thread."""
        self._closed = True
        self.cancel()
        self._pool.shutdown()
        self._futures.clear()

    def _run_the_newest(self) -> None:
        with self._lock:
            job, self._waiting, self._running = self._waiting, None, self._generation
        given = False
        with taking_priority(Priority.WORKER), suppress(Cancelled):
            self.pause()
            for result in job() if job else ():
                with self._lock:
                    if self._running != self._generation:
                        return
                    if result is not None:
                        self._result, given = result, True
                    if given and self._waiting:
                        return
                if result is None:
                    self.pause()
