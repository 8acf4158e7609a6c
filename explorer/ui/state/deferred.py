"""A picture or a figure that may be too heavy to compute on the GUI thread."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import QObject

from explorer.ui.state.state import State

T = TypeVar("T")


class Deferred(QObject, Generic[T]):
    """Holds the newest result, and calls `changed` when another arrives from the background."""

    def __init__(self, owner: QObject, state: State, changed: Callable[[], None]) -> None:
        super().__init__(owner)
        self._state, self._changed = state, changed
        self._worker = state.clock.worker(self._deliver)
        self.pause = self._worker.pause
        self._key: object = None
        self._family: object = None
        self.value: T | None = None

    def get(
        self,
        key: object,
        job: Callable[[], Iterable[T | None]],
        cheap: bool = False,
        family: object = None,
    ) -> T | None:
        """The value for `key`, or until that is ready the last one of the same `family`.

        A job yields its results, coarse ones first. A `cheap` one is done at once.
        """
        family = (self._state.generation, family)
        if family != self._family:
            self.clear()
        if key != self._key:
            self._key, self._family = key, family
            if cheap:
                self._worker.cancel()
                *_, self.value = job()
            else:
                self._worker.request(job)
                self._state.clock.start()
        return self.value

    def clear(self) -> None:
        self._worker.cancel()
        self._key = self.value = None

    def _deliver(self, value: T) -> None:
        self.value = value
        self._changed()
