"""Cheaper ways to Newton's next iterate, for problems that nobody would check by hand.

None of them moves the optimum, since J and ∇J are exact but for rounding. Where one does not
lower the cost, it gives None, and the textbook's step is taken.
"""

from typing import TYPE_CHECKING

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.speed.bending import hessian_times
from explorer.model.speed.coarse import coarsen
from explorer.model.speed.conjugate import ConjugateSolver
from explorer.model.speed.curvature import Curvature
from explorer.model.speed.reductions import largest

if TYPE_CHECKING:
    from explorer.model.optimisers.newton import Iterate, Newton

EXACT_POINTS = 4_000
# Conjugate gradients pay with more unknowns than this, or once classes × unknowns passes the
# second figure and a third of the points, which it never does with 100 unknowns or fewer.
_MOST_UNKNOWNS, _MOST_COUPLING = 300, 2_000
_TINY_STEP, _TINY_ERROR = 1e-5, 2e-11


def takes_short_cuts(objective: Objective) -> bool:
    """Whether Newton's steps may differ from the textbook's."""
    return objective.m > EXACT_POINTS or _has_many_unknowns(objective)


def short_cuts_for(method: "Newton") -> "ManyPoints | ManyUnknowns | None":
    if method.large:
        return ManyPoints()
    return ManyUnknowns(method) if _has_many_unknowns(method.objective) else None


class ManyPoints:
    """The first step from θ = 0 leaps to the optimum of a coarse version of the data.

    After that, a Hessian serves again for as long as it keeps shrinking the gradient quickly.
    """

    def __init__(self) -> None:
        self._hessian: Curvature | None = None
        self._slope = 0.0

    def following(self, here: "Iterate") -> "Iterate | None":
        method, hessian, slope, there = here.method, self._hessian, here.slope, None
        if not np.count_nonzero(here.theta):
            if coarse := coarsen(method.objective):
                rough = type(method)(coarse, method.pause)
                there = here.along(_rough_optimum(rough, method.objective.m), 4)
                hessian = rough.curvature
        elif hessian and here.solved is None and slope < _quick(hessian) * self._slope:
            step = hessian.step(here.gradient)[0]
            there = _beside(here, step) or here.along(step, 1)
        self._hessian, self._slope = hessian if there else method.curvature, slope
        return there


class ManyUnknowns:
    """Newton's equations are solved only roughly, and H is never formed."""

    def __init__(self, method: "Newton") -> None:
        self._solver = ConjugateSolver(method.objective, method.pause)
        self._working = True

    def following(self, here: "Iterate") -> "Iterate | None":
        if not self._working:
            return None
        step = self._solver.step(here.method.probabilities(here.theta), here.gradient)
        there = None if step is None else here.along(step, 20)
        self._working = there is not None
        return there


def _beside(here: "Iterate", step: Floats) -> "Iterate | None":
    """After a step so short that its square is lost in rounding, ∇J has changed by H · step."""
    method, objective = here.method, here.method.objective
    if method.idle_weights or not objective.loss.convex:
        return None
    # No scaled feature is larger than √m, which bounds what is left out.
    error = -float(np.vdot(here.gradient, step)) * objective.m**0.5
    if not (error < _TINY_ERROR and largest(abs(step * objective.magnitudes)) < _TINY_STEP):
        return None
    change = hessian_times(objective, method.probabilities(here.theta), step)
    cost = here.cost + float(np.vdot(step, here.gradient + change / 2))
    return type(here)(method, here.theta + step, cost, here.gradient + change)


def _has_many_unknowns(objective: Objective) -> bool:
    """Without a penalty H may be singular, and the search for separation needs its rank."""
    rows, n = objective.shape
    unknowns = (rows - 1) * n
    many = unknowns > _MOST_UNKNOWNS or rows * unknowns > _MOST_COUPLING + objective.m / 3
    return many and objective.loss.coupled and objective.l2 > 0 and not objective.weights


def _quick(hessian: Curvature) -> float:
    """What it must shrink the gradient to, to be used again. The dearer it is, the less we ask."""
    return 0.02 if hessian.unknowns < 30 else 0.1


def _rough_optimum(rough: "Newton", points: int) -> Floats:
    """Newton's method on coarse data, until a step would gain less than coarseness loses."""
    here = rough.start(np.zeros(rough.objective.shape))
    for _ in range(40):
        rough.pause()
        step, _ = here.step()
        if -np.vdot(here.gradient, step) < 0.1 / points:
            return here.theta + step
        if (there := here.following()) is None:
            break
        here = there
    return here.theta
