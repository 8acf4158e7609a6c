"""The model thread: it records one run, only as far ahead as is useful."""

import threading
import time
from collections.abc import Callable

from explorer.model.limits import Cancelled, Refusal
from explorer.model.recording import Recording
from explorer.model.run import Run
from explorer.training.priority import Priority, give_way, set_thread_priority
from explorer.training.scheduler import Scheduler

_LOOK_AHEAD_SECONDS = 2.0
_CHECK_SECONDS = 0.0005
_TURN_SECONDS = 0.005
# Steps shorter than this are mostly Python, and fight the window for the interpreter's lock.
_SHORT_STEP_SECONDS = 0.0004


class Trainer:
    """Starts at once. `run` is None until the features are built; `failure` says why none came.

    The thread calls `wake` when it first has a step to show.
    """

    def __init__(
        self, make_run: Callable[[], Recording], wake: Callable[[], None], scheduler: Scheduler
    ) -> None:
        self.run: Recording | None = None
        self.failure: str | None = None
        self._wake, self._scheduler = wake, scheduler
        self._changed = threading.Condition()
        self._wanted: dict[object, float] = {None: 0.0}
        self._cancelled = self._resting = self._announced = False
        self._next_check = self._turn_ends = self._step_seconds = self._began = 0.0
        self.thread = threading.Thread(target=self._work, args=(make_run,), name="model")
        self.thread.start()

    @property
    def steps(self) -> int:
        """The newest recorded step, or −1."""
        return self.run.steps if self.run else -1

    @property
    def finished(self) -> bool:
        return self.failure is not None or (self.run is not None and self.run.outcome is not None)

    @property
    def working(self) -> bool:
        return not (self.finished or self._resting)

    def want(self, step: float, borrower: object = None) -> None:
        """Say where the playhead is. Each borrower has one of its own."""
        with self._changed:
            self._wanted[borrower] = step
            if self._resting and not self._far_ahead():
                self._resting = False
                self._changed.notify()

    def release(self, borrower: object) -> None:
        with self._changed:
            self._wanted.pop(borrower, None)

    def cancel(self) -> None:
        with self._changed:
            self._cancelled, self._resting = True, False
            self._changed.notify()

    def _work(self, make_run: Callable[[], Recording]) -> None:
        set_thread_priority(Priority.MODEL)
        try:
            self.run = make_run()
            self._began = time.thread_time()
            if isinstance(self.run, Run) and self.run.outcome is None:
                self.run.train(self._pause)
        except Cancelled:
            return
        except Refusal as refusal:
            self.failure = str(refusal)
        except MemoryError:
            self.failure = "There is not enough memory for this model. Lower the degree."
        except Exception as error:
            self.failure = f"Training failed: {error}"
            raise
        finally:
            self._scheduler.leave()
        self._wake()

    def _pause(self) -> None:
        now = time.perf_counter()
        if now < self._next_check:
            return
        if not (self._announced or self._cancelled):
            self._announced = True
            self._wake()
        self._step_seconds = (time.thread_time() - self._began) / (max(self.steps, 0) + 1)
        with self._changed:
            self._resting = self._far_ahead() and not self._cancelled
            if self._resting:
                self._scheduler.leave()
                self._changed.wait_for(lambda: not self._resting)
                self._turn_ends = 0.0
        if now > self._turn_ends:
            self._scheduler.wait(self.steps)
            self._turn_ends = time.perf_counter() + _TURN_SECONDS
        if self._cancelled:
            raise Cancelled
        in_time = self._step_seconds > _SHORT_STEP_SECONDS or give_way(Priority.MODEL)
        self._next_check = time.perf_counter() + (_CHECK_SECONDS if in_time else 0.004)

    def _far_ahead(self) -> bool:
        ahead = self.steps - max(self._wanted.values())
        return ahead > 1 and ahead * self._step_seconds > _LOOK_AHEAD_SECONDS


class Loan:
    """Another race's trainer. It works for the borrower only until the wanted step is recorded."""

    def __init__(self, trainer: Trainer) -> None:
        self._trainer, self._wanted = trainer, 0.0

    @property
    def run(self) -> Recording | None:
        return self._trainer.run

    @property
    def steps(self) -> int:
        return self._trainer.steps

    @property
    def failure(self) -> str | None:
        trainer = self._trainer
        cancelled = not (trainer.thread.is_alive() or trainer.finished)
        return "The run has been replaced." if cancelled else trainer.failure

    @property
    def finished(self) -> bool:
        return self._trainer.finished or self.failure is not None

    @property
    def working(self) -> bool:
        return not self.finished and self.steps <= self._wanted

    def want(self, step: float) -> None:
        self._wanted = step
        self._trainer.want(step, self)

    def cancel(self) -> None:
        self._trainer.release(self)
