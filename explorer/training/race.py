"""A document's run and its rivals' runs, each on its own thread, seen as one timeline."""

import math
import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from explorer.document.document import Document
from explorer.model.checking.textbook import is_checking
from explorer.model.problem import Problem, Start
from explorer.model.recording import Recording
from explorer.model.run import Run
from explorer.model.settings import Settings
from explorer.training.scheduler import Scheduler
from explorer.training.trainer import Loan, Trainer


class _Problems:
    """Makes problems of one set of points. Those with the same terms share their features."""

    def __init__(self, document: Document) -> None:
        self._data, self._sample = document.dataset, document.dataset.sample()
        self._made: dict[Settings, Problem] = {}
        self._lock = threading.Lock()

    def suit(self, document: Document) -> bool:
        return document.dataset.trains_like(self._data)

    def run(self, settings: Settings, start: Start, wanted: Collection[Settings]) -> Run:
        """For a model thread to call. Only the `wanted` problems are kept for the next launch."""
        with self._lock:
            designs = (problem.design for problem in self._made.values())
            design = next((each for each in designs if each.suits(self._sample, settings)), None)
            problem = self._made.get(settings) or Problem(self._sample, settings, design)
            self._made = {s: p for s, p in self._made.items() if s in wanted} | {settings: problem}
        return Run(problem, start)


class Race:
    """Usually a race of one. The first trainer is the document's own.

    If a `lender` of the same document is set, the next launch plays its runs, finished or not.
    One that is `hurried` trains to the end, wherever the playhead is.
    A rival that cannot be trained drops out, and the others go on.
    """

    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self.document: Document | None = None
        self.trainers: Sequence[Trainer | Loan] = []
        self.lender: Race | None = None
        self.hurried = False
        self._problems: _Problems | None = None
        self._retired: list[Trainer] = []

    def launch(self, document: Document, start: Start) -> None:
        """Cancel the runs, and start the document's."""
        self._cancel()
        self.document, scheduler = document, Scheduler()  # no queueing behind a cancelled run
        lender, self.lender = self.lender, None
        if lender:
            self.trainers = list(map(Loan, lender._unborrowed()))
            return
        if not document.trainable:
            self._problems = None
            return
        if is_checking(document.settings):
            self.trainers = self._two_descents(document, scheduler)
            return
        if not (self._problems and self._problems.suit(document)):
            self._problems = _Problems(document)
        main, threshold = document.settings, document.settings.threshold  # it is not trained
        rivals = (replace(each, threshold=threshold) for each in document.rivals)
        wanted = dict.fromkeys([main, *rivals])
        trainers = []
        for settings in wanted:
            shared = start if settings.same_weights(main) else None
            make_run = partial(self._problems.run, settings, shared, wanted)
            trainers.append(Trainer(make_run, self._wake, scheduler))
        self.trainers = trainers

    @property
    def main_run(self) -> Recording | None:
        return self.trainers[0].run if self.trainers else None

    @property
    def runs(self) -> list[Recording]:
        """Every run, once each has a step to show."""
        sound = [trainer for trainer in self.trainers if not trainer.failure]
        runs = [trainer.run for trainer in sound if trainer.run and trainer.steps >= 0]
        return runs if len(runs) == len(sound) and not self.failure else []

    @property
    def failure(self) -> str | None:
        """Why the document's own run cannot be trained."""
        return self.trainers[0].failure if self.trainers else None

    @property
    def rival_failures(self) -> list[str]:
        return [trainer.failure for trainer in self.trainers[1:] if trainer.failure]

    @property
    def building(self) -> bool:
        return any(trainer.steps < 0 and not trainer.finished for trainer in self.trainers)

    @property
    def working(self) -> bool:
        return any(trainer.working for trainer in self.trainers)

    @property
    def finished(self) -> bool:
        return all(trainer.finished for trainer in self.trainers)

    @property
    def available(self) -> int:
        """The last step that every run has either reached or ended before."""
        unfinished = [trainer.steps for trainer in self.trainers if not trainer.finished]
        steps = min(unfinished) if unfinished else max((t.steps for t in self.trainers), default=0)
        return max(steps, 0)

    def kept_step(self, step: int) -> int:
        """The nearest step at or before this one that needs no computing again."""
        histories = [run.history for run in self.runs if run.steps > step]
        return min((history.steps[history.index(step)] for history in histories), default=step)

    def want(self, step: float) -> None:
        for trainer in self.trainers:
            trainer.want(math.inf if self.hurried else step)

    def close(self) -> None:
        self._cancel()
        for trainer in self._retired:
            trainer.thread.join()

    def _cancel(self) -> None:
        for trainer in self.trainers:
            trainer.cancel()
        started = self._retired + self._unborrowed()
        self._retired = [each for each in started if each.thread.is_alive()]
        self.trainers = []

    def _two_descents(self, document: Document, scheduler: Scheduler) -> list[Trainer]:
        """The user's own descent, and the right one."""
        from explorer.model.checking.playing import Descents  # not needed for the first paint

        both = Descents(document.dataset.sample(), document.settings)
        return [Trainer(partial(both.recording, k), self._wake, scheduler) for k in (0, 1)]

    def _unborrowed(self) -> list[Trainer]:
        return [each for each in self.trainers if isinstance(each, Trainer)]
