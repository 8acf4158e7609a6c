"""When a run ends, and what the ending is called."""

import math
from collections.abc import Callable
from typing import Literal

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.optimisers.newton import Iterate
from explorer.model.outliers import Optimum, past_outliers
from explorer.model.problem import Problem
from explorer.model.separation import Separation, every_point_right, find_separation
from explorer.model.speed.reductions import largest

Outcome = Literal["converged", "separable", "step_limit", "diverged"]

FLAT = 1e-8
"""A run has converged when no entry of ∇J is larger than this."""
FLAT_ENOUGH = 1e-6
"""The same, for an optimiser whose line search can make no more progress."""
NEAR = 1e-3
"""A separable run ends when J is this close to its lower bound."""
# How far J may lie above the least that is known: for Newton's method, and for the others.
_SAME_COST, _NEARLY_SAME_COST = 1e-9, 1e-6


class Referee:
    """Applies one stopping rule to every optimiser."""

    def __init__(self, problem: Problem, pause: Callable[[], None]) -> None:
        self._problem, self._pause = problem, pause
        self._here: Iterate | None = None
        self._strictness: Floats | None = None
        if not problem.settings.scaling:
            # A feature that varies by 10⁻⁹ has a tiny gradient everywhere, so it is held to less.
            sizes = problem.features.magnitudes.copy()
            for j, feature in enumerate(problem.objective.features[1:3], 1):
                sizes[j] = min(sizes[j], feature.std() or 1.0)
            self._strictness = 1.0 / np.minimum(1.0, 1e3 * sizes)
        self._settled = problem.settings.l2 > 0
        self._before = (math.inf, -math.inf)
        self._doubtful = False
        self._optimum: Optimum | None = None
        self.separation: Separation | None = None

    def follow(self, here: Iterate) -> None:
        """Take note of Newton's iterate, whose step also tells whether the optimum is finite."""
        self._here = here

    def judge(self, theta: Floats, cost: float, gradient: Floats) -> Outcome | None:
        """The outcome, if the run should end at this step."""
        slope = self._slope(gradient)
        # At θ = 0 a gentle slope says nothing yet, and the question is cheaper a step later.
        if not self._settled and min(slope, cost) < NEAR and (slope < FLAT or theta.any()):
            self._settle(theta)
        if self.separation is None:
            polishing = self._here is not None and self._worth_another_step(slope, cost)
            flat = (slope < FLAT and not polishing) or self._optimum is not None
            return self._judge_flat(theta, cost) if flat else None
        floor = 0.0 if self._problem.settings.squared_error else self.separation.floor
        if cost - floor < NEAR and (
            not self.separation.all_right or every_point_right(self._problem, theta)
        ):
            return "separable"
        return None

    def judge_last(self, theta: Floats, cost: float, gradient: Floats, stalled: bool) -> Outcome:
        """The outcome of a run that met its step limit, or whose optimiser `stalled`."""
        if not self._settled:
            self._settle(theta)
        if self.separation:
            return "separable"
        flat = self._slope(gradient) < (FLAT_ENOUGH if stalled else FLAT)
        flat = flat or (stalled and self._only_rounding_left())
        return (self._judge_flat(theta, cost) if flat else None) or "step_limit"

    def _judge_flat(self, theta: Floats, cost: float) -> Outcome | None:
        """None while outliers hide a lower J. Newton's method is then sent straight there."""
        if not self._doubtful:
            return "converged"
        if self._optimum is None:
            self._optimum = past_outliers(self._problem, theta, self._pause)
        if cost < self._optimum.cost + (_SAME_COST if self._here else _NEARLY_SAME_COST):
            return "converged" if self._optimum.reached else "step_limit"
        if self._here:
            self._here.leap_to(self._optimum.theta)
        return None

    def _slope(self, gradient: Floats) -> float:
        return largest(abs(gradient if self._strictness is None else gradient * self._strictness))

    def _worth_another_step(self, slope: float, cost: float) -> bool:
        """A gradient of 10⁻⁸ leaves θ's seventh digit in doubt, which one Newton step settles.

        And where outliers squeeze the other points together, J still falls at such a gradient.
        That is followed up only while H is regular: otherwise rounding makes the steps creep.
        """
        (last_slope, last_cost), self._before = self._before, (slope, cost)
        polished = min(max(1e-12, 1e-15 * self._problem.objective.m), 2e-10)
        if slope >= FLAT or (last_slope >= FLAT and slope > polished):
            return True
        return last_cost - cost > 1e-9 and self._here is not None and self._here.is_regular()

    def _only_rounding_left(self) -> bool:
        """Huge unscaled features keep the gradient above any fixed limit, by rounding alone."""
        here = self._here
        if here is None or not here.is_regular():
            return False
        if not -float(np.vdot(here.gradient, here.step()[0])) < 1e-13:
            return False
        # One far outlier can also make the step promise nothing. But then its pull on θ is not
        # cancelled by the other points' pulls, as every pull is at the optimum.
        objective = self._problem.objective
        pulls = abs(objective.penalty * here.theta)
        for features, _, code in objective.blocks:
            slopes = objective.loss.measure(here.theta @ features, code)[1]
            pulls += abs(slopes) @ abs(features).T / objective.m
        return bool((abs(here.gradient) <= FLAT_ENOUGH * np.maximum(pulls, 1.0)).all())

    def _settle(self, theta: Floats) -> None:
        found = find_separation(self._problem, theta, self._pause, self._here)
        if isinstance(found, Separation):
            self.separation = found
        else:
            # What is plain to Newton's method on scaled features need not be to other runs.
            plain = found.plain and self._here is not None and self._problem.settings.scaling
            self._doubtful = self._problem.loss.convex and not plain
        self._settled = True
