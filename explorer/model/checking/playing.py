"""Somebody's own descent and the right one from the same start, as two recordings."""

from functools import cached_property
from threading import Lock

import numpy as np

from explorer.model.checking.finding import Finding, check_descent
from explorer.model.limits import MAX_MAGNITUDE, Refusal
from explorer.model.objective import State
from explorer.model.optimisers.gradient_descent import gradient_descent
from explorer.model.problem import Problem
from explorer.model.recording import Recording
from explorer.model.sample import Sample
from explorer.model.settings import Settings

_PLAYED_STEPS, _PLAYED_WORK = 20_000, 200_000_000


class Checked(Recording):
    """One of the two descents, with what was found."""

    def __init__(self, problem: Problem, title: str, finding: Finding) -> None:
        super().__init__(problem)
        self.title, self.finding = title, finding

    def take(self, step: int, state: State) -> None:
        """The first θ also stands for the steps before it. A θ that overflows ends the run."""
        if self.steps < 0:
            self.start, self.outcome = state.theta, "step_limit"
            if step:
                self.add(0, state)
        elif not (abs(state.theta).max() < MAX_MAGNITUDE and np.isfinite(state.cost)):
            self.outcome = "diverged"
        if self.outcome != "diverged":
            self.add(step, state)


class Descents:
    """The first thread that asks for one of them does the work for both."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self._sample, self._settings, self._lock = sample, settings, Lock()

    def recording(self, index: int) -> Recording:
        """Theirs is 0, and the right one is 1."""
        with self._lock:
            try:
                return self._both[index]
            except Refusal as refusal:
                raise Refusal(f"{refusal} Or clear your θs, in Check my descent.") from refusal

    @cached_property
    @np.errstate(all="ignore")
    def _both(self) -> tuple[Checked, Checked]:
        problem, alpha = Problem(self._sample, self._settings), self._settings.alpha
        assert alpha
        objective = problem.objective
        found = check_descent(self._sample, self._settings)
        steps, thetas = found.trace.steps.tolist(), found.trace.thetas.reshape(-1, *objective.shape)
        most = min(_PLAYED_STEPS, _PLAYED_WORK // (thetas[0].size * objective.columns))
        last = max(steps[0] + most, found.step or steps[1])
        yours, right = (
            Checked(problem, title, found) for title in ("Your descent", "Right descent")
        )
        here, reached = objective.at(thetas[0]), steps[0]
        for step, theta in zip(steps, thetas, strict=True):
            if step > last:
                break
            for _ in range(step - reached):
                here = gradient_descent(objective, here, alpha)
            reached = step
            yours.take(step, objective.at(theta))
            right.take(step, here)
        return yours, right
