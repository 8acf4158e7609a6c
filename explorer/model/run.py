"""One optimiser's way from a start to an outcome, recorded."""

import copy
import importlib
import math
import time
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.limits import Refusal
from explorer.model.objective import Objective, State
from explorer.model.optimisers import OPTIMISERS
from explorer.model.optimisers.optimiser import Visit
from explorer.model.outcome import Outcome, Referee
from explorer.model.pausing import Pause, never, pausing
from explorer.model.problem import Problem, Start
from explorer.model.recording import Recording
from explorer.model.speed import tuned_newton

_HUGE = 1e150


class Run(Recording):
    """A recording that an optimiser makes.

    continued      it carries on from the boundary of an earlier run
    plain_descent  each step is θ − α∇J and no more, with these penalties
    evaluations    of the cost, and `seconds` of processor time, both final when it ends
    """

    def __init__(self, problem: Problem, start: Start = None) -> None:
        settings = problem.settings
        self.optimiser = OPTIMISERS[settings.optimizer]
        super().__init__(problem, thinned=self.optimiser.uses_alpha)
        self.start = problem.starting_theta(start)
        self.continued = problem.continues(start)
        self.step_limit = self.optimiser.step_limit if settings.steps is None else settings.steps
        self.alpha = math.nan
        if self.optimiser.uses_alpha:
            self.alpha = settings.alpha or problem.objective.safe_alpha
        self.evaluations, self.seconds = 0, 0.0
        self._step = self.optimiser.step_for(problem.objective)
        self.plain_descent = self.optimiser.plain_descent and self._step is self.optimiser.step
        self._memories: dict[int, Any] = {}

    def train(self, pause: Pause = never) -> "Run":
        """Run to the end. `pause` is called often from step 0 on."""
        importlib.import_module(self.optimiser.library)
        began = time.thread_time()
        objective, referee = self._counting(), Referee(self.problem, self.optimiser.second_order)
        outcome: Outcome | None = None
        step, stochastic = -1, self.optimiser.stochastic

        def visit(state: State) -> bool:
            nonlocal step, newest, outcome
            if not np.vdot(state.theta, state.theta) < _HUGE**2:
                outcome = "diverged"
                return True
            if stochastic and step >= 0:
                if not (self.history.keeps(step + 1) or step + 1 >= self.step_limit):
                    step, newest = step + 1, state
                    pause()
                    return False
                state = objective.at(state.theta, state.memory)
            if not state.cost < _HUGE:
                outcome = "diverged"
                return True
            step, newest = step + 1, state
            self.add(step, state)
            pause()
            outcome = referee.judge(state)
            return outcome is not None or step >= self.step_limit

        with np.errstate(all="ignore"):
            newest = objective.at(self.start, self.optimiser.memory(self.problem.settings.seed))
            with pausing(pause):
                if not visit(newest):
                    self._minimise(objective, newest, visit, referee)
                if step < 0:
                    raise Refusal("The starting weights are too large to compute with.")
                if self.steps < step:
                    self.keep(step, self._measured(newest))
                outcome = outcome or referee.judge_last(newest, stalled=step < self.step_limit)
        self.seconds = time.thread_time() - began
        self.outcome = outcome
        return self

    def _minimise(self, objective: Objective, here: State, visit: Visit, referee: Referee) -> None:
        if self.optimiser.loop:
            return self.optimiser.loop(objective, here, visit)
        step = tuned_newton(objective) if self.optimiser.second_order else self._step
        assert step is not None
        while True:
            self.evaluations += bool(referee.ahead)
            there = referee.ahead.pop(0) if referee.ahead else step(objective, here, self.alpha)
            if there is None or visit(there):
                return None
            here = there

    def keep(self, step: int, state: State) -> None:
        if self.optimiser.uses_alpha:
            self._memories[step] = state.memory
        super().keep(step, state)

    def at(self, step: int) -> tuple[Floats, float]:
        """θ and J at a step up to `steps`. One that was thinned out is taken again."""
        kept = self.history.steps[self.history.index(step)]
        if step == kept:
            return super().at(step)
        with np.errstate(all="ignore"):
            state = self._measured(next(islice(self._replay(kept), step - kept - 1, None)))
        return state.theta, state.cost

    def after(self, step: int) -> Iterator[tuple[Floats, float]]:
        """θ and J at each later step, up to `steps`."""
        if not self.optimiser.uses_alpha:
            return super().after(step)
        kept = self.history.steps[self.history.index(step)]
        states = map(self._measured, islice(self._replay(kept), step - kept, self.steps - kept))
        return ((state.theta, state.cost) for state in states)

    def _replay(self, kept: int) -> Iterator[State]:
        objective = self.problem.objective
        here: State | None = objective.at(super().at(kept)[0], self._memories[kept])
        while self._step and here and (here := self._step(objective, here, self.alpha)):
            yield here

    def _measured(self, state: State) -> State:
        stochastic = self.optimiser.stochastic
        return self.problem.objective.at(state.theta, state.memory) if stochastic else state

    def _counting(self) -> Objective:
        """A copy of the objective that counts for this run, since others may share the original."""
        objective, evaluate = copy.copy(self.problem.objective), self.problem.objective.at

        def at(theta: Floats, memory: Any = None) -> State:
            self.evaluations += 1
            return evaluate(theta, memory)

        objective.at = at  # type: ignore[method-assign]
        return objective
