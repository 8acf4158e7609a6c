"""When a run ends, and what the ending is called."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.problem import Problem
from explorer.model.separation import Separation, every_point_right, find_separation

Outcome = Literal["converged", "separable", "step_limit", "diverged"]

FLAT = 1e-8
"""A run has converged when no entry of ∇J is larger than this."""
FLAT_ENOUGH = 1e-6
"""The same, for an optimiser whose line search can make no more progress."""
NEAR = 1e-3
"""A separable run ends when J is this close to its lower bound."""


class Referee:
    """Applies one stopping rule to every optimiser."""

    def __init__(self, problem: Problem, pause: Callable[[], None]) -> None:
        self._problem, self._pause = problem, pause
        # An unscaled feature near 10⁻⁹ has a tiny gradient everywhere, so it is held to less.
        self._strictness = 1.0 / np.minimum(1.0, 1e3 * problem.features.magnitudes)
        self._settled = problem.settings.l2 > 0
        self.separation: Separation | None = None

    def judge(self, theta: Floats, cost: float, gradient: Floats) -> Outcome | None:
        """The outcome, if the run should end at this step."""
        slope = self._slope(gradient)
        if not self._settled and min(slope, cost) < NEAR:
            self._settle(theta)
        if self.separation is None:
            return "converged" if slope < FLAT else None
        floor = 0.0 if self._problem.settings.squared_error else self.separation.floor
        if cost - floor < NEAR and (
            not self.separation.all_right or every_point_right(self._problem, theta)
        ):
            return "separable"
        return None

    def judge_last(self, theta: Floats, gradient: Floats, stalled: bool) -> Outcome:
        """The outcome of a run that met its step limit, or whose optimiser `stalled`."""
        if not self._settled:
            self._settle(theta)
        if self.separation:
            return "separable"
        return "converged" if stalled and self._slope(gradient) < FLAT_ENOUGH else "step_limit"

    def _slope(self, gradient: Floats) -> float:
        return float(abs(gradient * self._strictness).max())

    def _settle(self, theta: Floats) -> None:
        self.separation = find_separation(self._problem, theta, self._pause)
        self._settled = True
