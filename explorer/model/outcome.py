"""When a run ends, and what the ending is called."""

import math
from typing import Literal

import numpy as np

from explorer.model.arrays import Floats, largest
from explorer.model.objective import State
from explorer.model.optimisers.newton import newton_step
from explorer.model.outliers import Optimum, past_outliers
from explorer.model.problem import Problem
from explorer.model.separation import (
    FEW_WEIGHTS,
    Finite,
    Separation,
    every_point_right,
    find_separation,
)

Outcome = Literal["converged", "separable", "step_limit", "diverged"]

FLAT = 1e-8
"""A run has converged when no entry of ∇J is larger than this."""
FLAT_ENOUGH = 1e-6
"""The same, for an optimiser whose line search can make no more progress."""
NEAR = 1e-3
"""A separable run ends when J is this close to its lower bound."""
NEAR_SHARE = 0.01
"""With a rare class J is small anyway, so it must also be within this share of the intercept's."""
# How far J may lie above the least that is known: for Newton's method, and for the others.
_SAME_COST, _NEARLY_SAME_COST = 1e-9, 1e-6
# With many weights, Newton's method asks about separation after this many steps at the latest.
_OVERDUE = 20


class StoppingRule:
    """The one rule by which every optimiser's run ends.

    newton  the run takes Newton's steps, which also tell whether the optimum is finite
    ahead   states that such a run should take next, because they have been worked out here
    """

    def __init__(self, problem: Problem, newton: bool) -> None:
        self._problem, self._objective, self._newton = problem, problem.objective, newton
        self.ahead: list[State] = []
        self._strictness: Floats | None = None
        if not problem.settings.scaling:
            # A feature of size 10⁻⁹ has a tiny gradient everywhere, so it is held to less.
            sizes = problem.features.magnitudes
            if not problem.loss.convex:  # as is 1 ± 10⁻⁹, where no search can find the optimum
                sizes = np.minimum(sizes, [x.std() or 1.0 for x in problem.objective.features])
            self._strictness = 1.0 / np.minimum(1.0, 1e3 * sizes)
        self._settled = bool(problem.objective.penalties)
        self._before = (math.inf, -math.inf)
        self._steps = -1
        self._doubtful = self._out_of_reach = False
        self._optimum: Optimum | None = None
        self.separation: Separation | None = None

    def judge(self, here: State) -> Outcome | None:
        """The outcome, if the run should end at this step."""
        slope, cost = self._slope(here), here.cost
        self._steps += 1
        overdue = self._steps == _OVERDUE and self._newton and here.theta.size > FEW_WEIGHTS
        # At θ = 0 a gentle slope says nothing yet, and the question is cheaper a step later.
        if (
            not self._settled
            and (slope < NEAR or cost < NEAR or overdue)
            and (slope < FLAT or here.theta.any())
        ):
            self._settle(here)
        if self.separation is None:
            polishing = self._newton and self._worth_another_step(here, slope)
            flat = (slope < FLAT and not polishing) or self._optimum is not None
            if not flat and self._out_of_reach and not self.ahead:
                return "step_limit"
            return self._judge_flat(here) if flat else None
        floor = self.separation.floor if self._objective.loss.convex else 0.0
        alone = self._problem.intercept_cost
        if cost < min(floor + min(NEAR, NEAR_SHARE * alone), alone * (1 + 1e-9)) and (
            not self.separation.all_right or every_point_right(self._problem, here.theta)
        ):
            return "separable"
        return None

    def judge_last(self, here: State, stalled: bool) -> Outcome:
        """The outcome of a run that met its step limit, or whose optimiser `stalled`."""
        if not self._settled:
            self._settle(here)
        if self.separation:
            return "separable"
        flat = self._slope(here) < (FLAT_ENOUGH if stalled else FLAT)
        flat = flat or (stalled and self._newton and self._only_rounding_left(here))
        return (self._judge_flat(here) if flat else None) or "step_limit"

    def _judge_flat(self, here: State) -> Outcome | None:
        """None while a flat gradient hides a lower J. Newton's method is then sent there."""
        margin = _SAME_COST if self._newton else _NEARLY_SAME_COST
        if not self._doubtful and self._objective.penalties and self._may_hide(here, margin):
            found = find_separation(self._problem, here.theta)
            self._doubtful = self._problem.loss.convex and isinstance(found, Finite)
        if not self._doubtful:
            return "converged"
        if self._optimum is None:
            self._optimum = past_outliers(self._problem, here.theta)
        if here.cost < self._optimum.cost + margin:
            return "converged" if self._optimum.reached else "step_limit"
        if self._newton:
            self.ahead[:] = [self._objective.at(self._optimum.theta)]
        return None

    def _may_hide(self, here: State, margin: float) -> bool:
        """Whether the penalties are too weak to keep J within that margin of its least value.

        The ridge keeps it within |∇J|² / (2λ/m). The lasso does the like where ∇J is far below
        λ₁/m. Neither holds the intercept, whose slope counts again in each uncentred feature.
        """
        objective = self._objective
        slopes = objective.steepness(here)
        slopes = slopes + slopes[:, :1] * objective.magnitudes
        loose = np.vdot(slopes, slopes) > 2 * margin * objective.ridge[0, -1]
        return bool(loose and min(largest(slopes), FLAT) > objective.corners[0, -1] / 100)

    def _slope(self, here: State) -> float:
        slopes = self._objective.steepness(here)
        return largest(slopes if self._strictness is None else slopes * self._strictness)

    def _worth_another_step(self, here: State, slope: float) -> bool:
        """A gradient of 10⁻⁸ leaves θ's seventh digit in doubt, which one Newton step settles.

        And where outliers squeeze the other points together, J still falls at such a gradient.
        That is followed up only while H is regular: otherwise rounding makes the steps creep.
        """
        (last_slope, last_cost), self._before = self._before, (slope, here.cost)
        polished = min(max(1e-12, 1e-15 * self._objective.columns), 2e-10)
        if slope >= FLAT or (last_slope >= FLAT and slope > polished):
            return True
        return last_cost - here.cost > 1e-9 and newton_step(self._objective, here).regular

    def _only_rounding_left(self, here: State) -> bool:
        """Huge unscaled features keep the gradient above any fixed limit, by rounding alone."""
        objective = self._objective
        if not objective.corners.any():
            found = newton_step(objective, here)
            if not (found.regular and -float(np.vdot(here.gradient, found.step)) < 1e-13):
                return False
        # One far outlier can also make the step promise nothing. But then its pull on θ is not
        # cancelled by the other points' pulls, as every pull is at the optimum.
        pulls = abs(objective.ridge * here.theta)
        for block in objective.blocks():
            slopes = block.loss.slopes(block.at(here.theta).h, block.targets)
            pulls += block.weighted(abs(slopes)) @ abs(block.features).T / objective.total_weight
        return bool((objective.steepness(here) <= FLAT_ENOUGH * np.maximum(pulls, 1.0)).all())

    def _settle(self, here: State) -> None:
        path = [here] if self._newton else []
        found = find_separation(self._problem, here.theta, path)
        self.ahead[:] = path[1:]
        if isinstance(found, Separation):
            self.separation = found
        else:
            # What is plain to Newton's method on scaled features need not be to other runs.
            plain = found.plain and self._newton and self._problem.settings.scaling
            self._doubtful = self._problem.loss.convex and not plain
            self._out_of_reach = found.out_of_reach and bool(self.ahead)
        self._settled = True
