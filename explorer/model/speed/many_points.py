"""Cheaper steps for Newton's method, where every pass over the points counts.

None of them moves the optimum, since J and ∇J stay exact but for rounding. Where one does not
lower J, the textbook's step is taken.
"""

import math

import numpy as np

from explorer.model.arrays import Floats, largest
from explorer.model.objective import Objective, State
from explorer.model.optimisers.line_search import line_search
from explorer.model.optimisers.newton import newton, newton_step, solve_step
from explorer.model.speed.blocks import BlockedObjective
from explorer.model.speed.coarse import Coarse, coarsen
from explorer.model.speed.single import Leap, single_optimum

_TINY_STEP, _TINY_ERROR = 1e-5, 2e-11


class ManyPoints:
    """The first step from θ = 0 leaps to the optimum of a coarse version of the data.
    With many variables it goes on from there to all the points, in single precision.

    After that, a Hessian serves again for as long as it keeps shrinking the gradient quickly.
    """

    def __init__(self) -> None:
        self._hessian: Floats | None = None
        self._slope = 0.0

    def __call__(self, objective: Objective, here: State, alpha: float) -> State | None:
        assert isinstance(objective, BlockedObjective)
        slope, there = largest(abs(here.gradient / objective.magnitudes)), None
        quick = slope < _enough_shrinking(objective, slope) * self._slope
        if not here.theta.any():
            if leap := _leap(objective):
                there, self._hessian = line_search(objective, here, leap.theta, 4), leap.hessian
                if there and leap.current and np.array_equal(there.theta, leap.theta):
                    there.memory = solve_step(leap.hessian, objective, there)
        elif quick and self._hessian is not None and here.memory is None:
            step = solve_step(self._hessian, objective, here).step
            there = _extrapolate(objective, here, step) or line_search(objective, here, step, 1)
            if there:
                self._hessian = _corrected(self._hessian, here, there)
        if there is None:
            there, self._hessian = newton(objective, here), newton_step(objective, here).hessian
        self._slope = slope
        return there


def _enough_shrinking(objective: BlockedObjective, slope: float) -> float:
    """What a step must leave of the gradient, at most. The dearer a Hessian, the less we ask."""
    if objective.many_variables and slope > 1e-3:  # a new one would be out of date a step later
        return 0.5
    return 0.02 if math.prod(objective.shape) < 30 else 0.1


def _corrected(hessian: Floats, here: State, there: State) -> Floats:
    """BFGS's update, after which H turns this step into the change in ∇J that it made."""
    step = (there.theta - here.theta).reshape(len(hessian), -1, 1)
    seen, expected = (there.gradient - here.gradient).reshape(step.shape), hessian @ step
    seen_along, expected_along = seen.mT @ step, expected.mT @ step
    if not min(seen_along.min(), expected_along.min()) > 0:
        return hessian
    corrected: Floats = (
        hessian + seen * seen.mT / seen_along - expected * expected.mT / expected_along
    )
    return corrected


def _leap(objective: BlockedObjective) -> Leap | None:
    coarse = coarsen(objective)
    if objective.many_variables and (leap := single_optimum(objective, coarse)):
        return leap
    return _rough_optimum(coarse) if coarse else None


def _rough_optimum(coarse: Coarse) -> Leap:
    """θ and H from Newton's method, once a step would gain less than coarseness loses."""
    objective = coarse.objective
    here = objective.at(np.zeros(objective.shape))
    for _ in range(40):
        step, hessian, _ = newton_step(objective, here)
        if -np.vdot(here.gradient, step) < coarse.error:
            return Leap(here.theta + step, hessian)
        if (there := newton(objective, here)) is None:
            break
        here = there
    return Leap(here.theta, hessian)


def _extrapolate(objective: BlockedObjective, here: State, step: Floats) -> State | None:
    """After a step so short that its square is lost in rounding, ∇J has changed by H · step."""
    # No scaled feature is larger than √m, which bounds what is left out.
    error = -float(np.vdot(here.gradient, step)) * objective.m**0.5
    tiny = error < _TINY_ERROR and largest(abs(step * objective.magnitudes)) < _TINY_STEP
    if not (tiny and objective.loss.convex):
        return None
    change = objective.hessian_product(here.h, step)
    cost = here.cost + float(np.vdot(step, here.gradient + change / 2))
    return State(here.theta + step, cost, here.gradient + change, here.h)
