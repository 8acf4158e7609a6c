"""Newton's method with a line search.

Up to `EXACT_POINTS` every step is the textbook's. Larger data gets two short cuts, neither of
which moves the optimum: the first step from θ = 0 leaps to the optimum of a sketch of the data,
and a Hessian serves again for as long as it keeps shrinking the gradient quickly.
"""

from collections.abc import Callable

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.blocks import room_for_scores
from explorer.model.curvature import Curvature
from explorer.model.objective import Objective
from explorer.model.optimisers.line_search import Point, backtrack, line_search
from explorer.model.optimisers.protocol import Visit
from explorer.model.reductions import largest
from explorer.model.sketch import at_zero, sketch

__all__ = ["EXACT_POINTS", "Iterate", "Newton", "Point", "line_search", "newton", "newton_step"]

EXACT_POINTS = 4_000


def newton(objective: Objective, theta: Floats, visit: Visit, alpha: float) -> int:
    """θ ← θ − t H⁻¹∇J, with t halved from 1 until the cost falls."""
    return Newton(objective).minimise(theta, visit)


def newton_step(objective: Objective, theta: Floats, gradient: Floats) -> tuple[Floats, int]:
    """−H⁻¹∇J and the rank of H. Where H is singular, the shortest step that does the job."""
    method = Newton(objective)
    objective(theta, method.scores)
    method.curvature.update(method.scores)
    step, rank = method.curvature.step(gradient)
    if objective.loss.coupled:
        rank += objective.shape[1]  # the columns' sums, which are not among the unknowns
    return step - method.curvature.idle(theta), rank


class Newton:
    """What the iterates of one run share. `scores` holds the newest one's probabilities."""

    def __init__(self, objective: Objective, pause: Callable[[], None] = lambda: None) -> None:
        self.objective, self.pause = objective, pause
        self.curvature = Curvature(objective, pause)
        self.scores = room_for_scores(objective.blocks)
        self.large = objective.m > EXACT_POINTS and not objective.weights
        self.evaluations = 0
        self.idle_weights = False

    def minimise(
        self, theta: Floats, visit: Visit, follow: Callable[["Iterate"], None] = lambda here: None
    ) -> int:
        """`follow` is shown each iterate just before `visit` is."""
        here: Iterate | None = self.start(theta)
        while here:
            follow(here)
            here = None if visit(here.theta, here.cost, here.gradient) else here.following()
        return self.evaluations

    def start(self, theta: Floats) -> "Iterate":
        moved = bool(np.count_nonzero(theta))
        self.idle_weights = moved and self.objective.l2 > 0
        return Iterate(self, theta, sketch(self.objective) if self.large and not moved else None)

    def at(self, theta: Floats) -> "Iterate":
        if self.large:
            self.pause()
        return Iterate(self, theta)


class Iterate:
    """A θ on the way, with J and ∇J there.

    It remembers its step and the iterate that follows, so that the search for separation can
    look ahead along a run and nothing is computed twice.
    """

    def __init__(self, method: Newton, theta: Floats, sketched: Objective | None = None) -> None:
        self.method, self.theta, self._sketch = method, theta, sketched
        if sketched:
            self.cost, self.gradient = at_zero(method.objective)
            method.evaluations, self._number = method.evaluations + 1, 0
        else:
            self._evaluate()
        self._old_hessian: Curvature | None = None
        self._step: tuple[Floats, int] | None = None
        self._following: list[Iterate | None] = []

    def step(self) -> tuple[Floats, int]:
        """−H⁻¹∇J with the Hessian at this very θ, and the rank of that."""
        if self._step is None:
            method = self.method
            if self._number != method.evaluations:  # its probabilities have been written over
                self._evaluate()
            method.curvature.update(method.scores)
            self._step = method.curvature.step(self.gradient)
        return self._step

    def is_regular(self) -> bool:
        return self.step()[1] == self.method.curvature.unknowns

    def following(self) -> "Iterate | None":
        """The next iterate, or None if no step from here is an improvement."""
        if not self._following:
            there = self._short_cut() if self.method.large else None
            self._following.append(there or self._along(self.step()[0], self.method.curvature, 80))
        return self._following[0]

    @property
    def slope(self) -> float:
        return largest(abs(self.gradient / self.method.objective.magnitudes))

    def _evaluate(self) -> None:
        method = self.method
        self.cost, self.gradient = method.objective(self.theta, method.scores)
        self._number = method.evaluations = method.evaluations + 1

    def _short_cut(self) -> "Iterate | None":
        if self._sketch:
            rough = Newton(self._sketch, self.method.pause)
            return self._along(_rough_optimum(rough, self.method.objective.m), rough.curvature, 4)
        if self._old_hessian and self._step is None:
            return self._along(self._old_hessian.step(self.gradient)[0], self._old_hessian, 1)
        return None

    def _along(self, step: Floats, hessian: Curvature, most_tries: int) -> "Iterate | None":
        method = self.method
        if method.idle_weights:
            step = step - method.curvature.idle(self.theta)
        there, _ = backtrack(method.at, self, step, most_tries)
        if there and method.large:
            # The dearer a Hessian is, the less it has to achieve to be used again.
            quick = 0.02 if hessian.unknowns < 30 else 0.1
            there._old_hessian = hessian if there.slope < quick * self.slope else None
        return there


def _rough_optimum(rough: Newton, points: int) -> Floats:
    """Newton's method on a sketch, until a step would gain less than the sketch's own error."""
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
