"""θ and J by step, whoever made them."""

import math
from collections.abc import Iterable

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.history import History
from explorer.model.objective import State
from explorer.model.outcome import Outcome
from explorer.model.problem import Problem


class Recording:
    """One thread may add to it while others read.

    outcome  None while more steps may come
    rises    how many steps raised the cost
    """

    def __init__(self, problem: Problem, thinned: bool = False) -> None:
        self.problem = problem
        self.history = History(thinned)
        self.outcome: Outcome | None = None
        self.rises = 0
        self._last_cost = math.inf

    @staticmethod
    def of(problem: Problem, thetas: Iterable[Floats]) -> "Recording":
        """Somebody's own steps, each θ (rows, n) in the problem's coordinates."""
        recording = Recording(problem)
        with np.errstate(all="ignore"):
            for step, theta in enumerate(thetas):
                recording.add(step, problem.objective.at(theta))
        recording.outcome = "step_limit"
        return recording

    @property
    def steps(self) -> int:
        """How many steps are recorded so far."""
        return self.history.last

    def at(self, step: int) -> tuple[Floats, float]:
        """θ and J at a step up to `steps`."""
        index = self.history.index(step)
        return self.history.thetas[index], self.history.cost(index)

    def add(self, step: int, state: State) -> None:
        """Take note of a step, and keep it unless the history is thinned there."""
        if state.cost > self._last_cost * (1 + 1e-12):
            self.rises += 1
        self._last_cost = state.cost
        self.history.note(state.cost)
        if self.history.keeps(step):
            self.keep(step, state)

    def keep(self, step: int, state: State) -> None:
        test = self.problem.test
        self.history.keep(step, state.theta, state.cost, test(state.theta)[0] if test else math.nan)
