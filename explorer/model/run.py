"""One optimiser's way from a start to an outcome, recorded."""

import math
import time
from collections.abc import Callable

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.history import History
from explorer.model.limits import Refusal
from explorer.model.optimisers import OPTIMISERS
from explorer.model.optimisers.protocol import Watch
from explorer.model.outcome import Outcome, Referee
from explorer.model.problem import Problem, Start

_HUGE = 1e150


class Run:
    """
    continued    it carries on from the boundary of an earlier run
    outcome      None until the run has ended
    rises        how many steps raised the cost
    evaluations  of the cost, and `seconds` of processor time, both set when it ends
    """

    def __init__(self, problem: Problem, start: Start = None) -> None:
        settings = problem.settings
        self.problem = problem
        self.optimiser = OPTIMISERS[settings.optimizer]
        self.start = problem.starting_theta(start)
        self.continued = problem.continues(start)
        self.step_limit = self.optimiser.step_limit if settings.steps is None else settings.steps
        self.alpha = math.nan
        if self.optimiser.uses_alpha:
            self.alpha = settings.alpha or problem.objective.safe_alpha
        self.history = History(thinned=self.optimiser.plain_descent)
        self.outcome: Outcome | None = None
        self.rises = self.evaluations = 0
        self.seconds = 0.0

    def train(self, pause: Callable[[], None] = lambda: None) -> "Run":
        """Run to the end. `pause` is called between steps, and may wait or raise `Cancelled`."""
        referee, history = Referee(self.problem, pause), self.history
        step = -1
        outcome: Outcome | None = None
        newest = (self.start, math.inf, self.start)
        limited = False

        def visit(theta: Floats, cost: float, gradient: Floats) -> bool:
            nonlocal step, newest, outcome, limited
            if not (cost < _HUGE and np.vdot(theta, theta) < _HUGE**2):
                outcome = "diverged"
                return True
            if cost > newest[1] * (1 + 1e-12):
                self.rises += 1
            step, newest = step + 1, (theta, cost, gradient)
            if history.due(step, cost):
                self._keep(step, theta, cost)
            pause()
            outcome = referee.judge(theta, cost, gradient)
            limited = step >= self.step_limit
            return limited or outcome is not None

        minimise = self.optimiser.prepare(Watch(pause, referee.follow))
        began = time.thread_time()
        with np.errstate(all="ignore"):
            self.evaluations = minimise(self.problem.objective, self.start, visit, self.alpha)
            if step < 0:
                raise Refusal("The starting weights are too large to compute with.")
            theta, cost, gradient = newest
            if history.last < step:
                self._keep(step, theta, cost)
            outcome = outcome or referee.judge_last(theta, cost, gradient, stalled=not limited)
        self.seconds = time.thread_time() - began
        self.outcome = outcome
        return self

    @property
    def steps(self) -> int:
        """How many steps are recorded so far."""
        return self.history.last

    def at(self, step: int) -> tuple[Floats, float]:
        """θ and J at a step up to `steps`. One that was thinned out is computed again."""
        index = self.history.index(step)
        remaining = step - self.history.steps[index]
        found = self.history.thetas[index], self.history.cost(index)

        def visit(theta: Floats, cost: float, gradient: Floats) -> bool:
            nonlocal found, remaining
            found, remaining = (theta, cost), remaining - 1
            return remaining < 0

        if remaining:
            with np.errstate(all="ignore"):
                self.optimiser.minimise(self.problem.objective, found[0], visit, self.alpha)
        return found

    def _keep(self, step: int, theta: Floats, cost: float) -> None:
        test = self.problem.test
        self.history.keep(step, theta, cost, test(theta)[0] if test else math.nan)
