"""The heartbeat of the window: 60 beats a second while anything moves, and none at rest."""

import gc
import time
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from explorer.document.document import Document
from explorer.training.player import Player
from explorer.training.priority import taking_priority
from explorer.training.worker import Worker

T = TypeVar("T")

_BEAT_MS = 16
_SLOW_BEAT_SECONDS, _LONGEST_BEAT_SECONDS = 0.013, 0.1


class Clock(QObject):
    """Each beat moves the player on, collects background results and paints once.

    A beat is `hurried` if the last one was slow, or the user is waiting for it. What matters least
    may then wait for the next.
    """

    beat = Signal()
    _woken = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.player = Player(document, self._woken.emit)
        self._workers: list[Worker[Any]] = []
        self._timer = QTimer(self, interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        self._woken.connect(self._first_step_ready, Qt.ConnectionType.QueuedConnection)
        self._last = self._began = 0.0
        self.hurried = self._ticking = self._closed = False

    @property
    def busy(self) -> bool:
        return self.player.busy or any(worker.busy for worker in self._workers)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def worker(self, deliver: Callable[[T], None]) -> Worker[T]:
        """A worker whose results are delivered on a beat. Call `start` after a request."""
        self._workers.append(Worker(deliver))
        return self._workers[-1]

    def start(self) -> None:
        if not (self.running or self._closed):
            self._last = time.perf_counter()
            self._timer.start()

    def tick_early(self) -> None:
        """A paint that comes between two beats becomes the next, and is not done again at once."""
        if self.running and not self._ticking:
            self.hurried = True
            self._timer.start()
            self.tick()

    def tick(self) -> None:
        if self._ticking or self._closed:
            return
        now = time.perf_counter()
        elapsed, self._last = min(now - self._last, _LONGEST_BEAT_SECONDS), now
        self._ticking = True
        try:
            with taking_priority():
                self.player.tick(elapsed)
                for worker in list(self._workers):
                    worker.collect()
                self.beat.emit()
                for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
                    QCoreApplication.sendPostedEvents(None, kind)
        finally:
            self._ticking = False
        self.hurried = time.perf_counter() - now > _SLOW_BEAT_SECONDS
        _collect_garbage()
        if not self.busy:
            self._timer.stop()

    def close(self) -> None:
        """Stop for good, and wait for every thread."""
        self._closed = True
        self._timer.stop()
        for worker in self._workers:
            worker.cancel()
        self.player.close()
        for worker in self._workers:
            worker.close()

    def _first_step_ready(self) -> None:
        """After an edit, draw the new boundary at once if that does not crowd the last beat."""
        if not self.player.settled and time.perf_counter() - self._began > 0.012:
            self._began = time.perf_counter()
            self.tick_early()


def _collect_garbage() -> None:
    """Automatic collection is off: on the model thread it could destroy Qt objects, and crash."""
    young, middle, old = gc.get_count()
    if young > 2000:
        gc.collect(2 if old > 20 else 1 if middle > 10 else 0)
