"""One optimiser's way from a start to an outcome, recorded."""

import copy
import importlib
import itertools
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.batches import Batches
from explorer.model.limits import Refusal
from explorer.model.objective import Objective, State
from explorer.model.optimisers.newton import newton
from explorer.model.optimisers.optimiser import Visit
from explorer.model.outcome import Outcome, StoppingRule
from explorer.model.pausing import Pause, never, pausing
from explorer.model.problem import Problem, Start
from explorer.model.recording import Recording
from explorer.model.speed import tuned_newton
from explorer.model.stopwatch import Stopwatch

_HUGE = 1e150


class Run(Recording):
    """A recording that an optimiser makes.

    On batches, J and ∇J of all the points are worked out at the kept steps alone.
    """

    def __init__(self, problem: Problem, start: Start = None) -> None:
        settings = problem.settings
        self.optimiser = settings.optimiser
        super().__init__(problem, thinned=self.optimiser.uses_alpha)
        self.start = problem.starting_theta(start)
        self.continued = problem.continues(start)
        self.step_limit = self.optimiser.step_limit if settings.steps is None else settings.steps
        if (size := settings.batch_size) and size < problem.objective.m:
            counts = problem.design.trained.counts
            self.batches = Batches(problem.objective, counts, size, settings.seed)
        if self.optimiser.uses_alpha:
            self.alpha = settings.alpha or self.automatic_alpha
        self.decays = bool(self.batches) and settings.alpha is None
        self._step = self.optimiser.step_for(problem.objective)
        self.plain_descent = (
            self.optimiser.plain_descent and self._step is self.optimiser.step and not self.batches
        )
        self._memories: dict[int, Any] = {}

    @property
    def automatic_alpha(self) -> float:
        noise = self.batches.noise if self.batches else 0.0
        return self.optimiser.automatic_alpha(self.problem.objective, noise)

    def train(self, pause: Pause = never) -> "Run":
        """Run to the end. `pause` is called often from step 0 on."""
        importlib.import_module(self.optimiser.library)
        watch = Stopwatch()
        pause = watch.stopped_during(pause)
        objective = self._counting_objective()
        with np.errstate(all="ignore"):
            first = objective.at(self.start, self.optimiser.memory)
            if _has_diverged(first):
                raise Refusal("The starting weights are too large to compute with.")
            self.add(0, first)
            with pausing(pause):
                outcome = self._minimise(objective, first, pause)
        self.seconds = watch.seconds()
        self.outcome = outcome
        return self

    def _descend(self, ahead: list[State], objective: Objective, here: State, visit: Visit) -> None:
        """The training loop: step until `visit` says stop. States `ahead` are already known."""
        step = tuned_newton(objective) if self._step is newton else self._step
        assert step is not None
        while True:
            self.evaluations += bool(ahead)
            there = ahead.pop(0) if ahead else step(objective, here, self.alpha)
            if there is None or visit(there):
                return
            here = there

    def _descend_on_batches(self, objective: Objective, here: State, visit: Visit) -> None:
        states = self._states(0, here.theta, here.memory)
        for there in itertools.islice(states, 1, None):
            if visit(there):
                return

    def _states(self, step: int, theta: Floats, memory: Any) -> Iterator[State]:
        """The states from that step on. On batches, each has the J and ∇J of its step's batch."""
        assert self._step is not None
        seen = self.batches.objective if self.batches else lambda step: self.problem.objective
        here: State | None = seen(step).at(theta, memory)
        while here:
            yield here
            here, step = self._step(seen(step + 1), here, self.alpha_at(step)), step + 1

    def _minimise(self, objective: Objective, here: State, pause: Pause) -> Outcome:
        """Record each step after the first, until the stopping rule or the limit ends the run."""
        optimiser, step = self.optimiser, 0
        rule = StoppingRule(self.problem, optimiser.second_order)
        pause()
        outcome = rule.judge(here)

        def visit(there: State) -> bool:
            nonlocal here, step, outcome
            step += 1
            if self.batches:
                if step < self.step_limit and not self.history.keeps(step):
                    pause()
                    return False
                there = objective.at(there.theta, there.memory)
            if _has_diverged(there):
                outcome, step = "diverged", self.steps if self.batches else step - 1
                return True
            here = there
            self.add(step, here)
            pause()
            outcome = rule.judge(here)
            return outcome is not None or step >= self.step_limit

        if outcome is None and self.step_limit:
            loop = optimiser.loop or partial(self._descend, rule.ahead)
            (self._descend_on_batches if self.batches else loop)(objective, here, visit)
        if self.steps < step:
            self.keep(step, here)
        return outcome or rule.judge_last(here, stalled=step < self.step_limit)

    def keep(self, step: int, state: State) -> None:
        if self.optimiser.uses_alpha:
            self._memories[step] = state.memory
        super().keep(step, state)

    def at(self, step: int) -> tuple[Floats, float]:
        """θ and J at a step up to `steps`. One that was thinned out is taken again."""
        if step == self.history.steps[self.history.index(step)]:
            return super().at(step)
        with np.errstate(all="ignore"):
            return next(self.replay(step))

    def replay(self, first: int) -> Iterator[tuple[Floats, float]]:
        """θ and J from a step that was thinned out onwards, by way of the kept step before it."""
        for here in self._states_from(first):
            yield here.theta, self.problem.objective(here.theta)[0] if self.batches else here.cost

    def state_after(self, step: int) -> State:
        """Where an optimiser with an α goes from a recorded step."""
        return next(itertools.islice(self._states_from(step), 1, None))

    def _states_from(self, first: int) -> Iterator[State]:
        kept = self.history.steps[self.history.index(first)]
        states = self._states(kept, super().at(kept)[0], self._memories[kept])
        return itertools.islice(states, first - kept, None)

    def _counting_objective(self) -> Objective:
        """It counts this run's evaluations. It is a copy, since others may share the original."""
        objective, evaluate = copy.copy(self.problem.objective), self.problem.objective.at

        def at(theta: Floats, memory: Any = None) -> State:
            self.evaluations += 1
            return evaluate(theta, memory)

        objective.at = at  # type: ignore[method-assign]
        return objective


def _has_diverged(state: State) -> bool:
    return not (state.cost < _HUGE and np.vdot(state.theta, state.theta) < _HUGE**2)
