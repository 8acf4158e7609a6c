"""Newton's method with a line search.

Every step is the textbook's, unless the problem is so large that it `takes_short_cuts`.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.optimisers.line_search import backtrack
from explorer.model.optimisers.protocol import Visit, Watch
from explorer.model.speed.blocks import room_for_scores
from explorer.model.speed.coarse import at_zero
from explorer.model.speed.curvature import Curvature
from explorer.model.speed.reductions import largest
from explorer.model.speed.short_cuts import EXACT_POINTS, short_cuts_for


def newton(watch: Watch, objective: Objective, theta: Floats, visit: Visit, alpha: float) -> int:
    """θ ← θ − t H⁻¹∇J, with t halved from 1 until the cost falls."""
    method = Newton(objective, watch.pause)
    here: Iterate | None = method.start(theta)
    while here:
        watch.follow(here)
        if visit(here.theta, here.cost, here.gradient):
            break
        here = here.following()
    return method.evaluations


class Iterate:
    """A θ on the way, with J and ∇J there.

    It remembers its step and the iterate that follows, so that the search for separation can
    look ahead along a run and nothing is computed twice.
    """

    def __init__(self, method: "Newton", theta: Floats, cost: float, gradient: Floats) -> None:
        self.method, self.theta, self.cost, self.gradient = method, theta, cost, gradient
        self.solved: tuple[Floats, int] | None = None
        self._following: list[Iterate | None] = []

    def step(self) -> tuple[Floats, int]:
        """−H⁻¹∇J and the rank of H. Where H is singular, the shortest step that does the job."""
        if self.solved is None:
            hessian = self.method.curvature
            hessian.update(self.method.probabilities(self.theta))
            self.solved = hessian.step(self.gradient)
        return self.solved

    def along(self, step: Floats, most_tries: int = 80) -> "Iterate | None":
        """The first of θ + step, θ + step/2, … that lowers the cost."""
        if self.method.idle_weights:
            step = step - self.method.curvature.idle(self.theta)
        return backtrack(self.method.at, self, step, most_tries)

    def following(self) -> "Iterate | None":
        """The next iterate, or None if no step from here is an improvement."""
        if not self._following:
            short_cuts = self.method.short_cuts
            there = short_cuts.following(self) if short_cuts else None
            self._following.append(there or self.along(self.step()[0]))
        return self._following[0]

    def leap_to(self, theta: Floats) -> None:
        """Let that θ be the next iterate."""
        self._following = [self.method.at(theta)]

    def is_regular(self) -> bool:
        return self.step()[1] == self.method.curvature.unknowns

    @property
    def slope(self) -> float:
        return largest(abs(self.gradient / self.method.objective.magnitudes))


class Newton:
    """What the iterates of one run share.

    large         there are so many points that every pass over them counts
    idle_weights  θ may have a part that only the penalty feels, which H leaves out
    """

    def __init__(self, objective: Objective, pause: Callable[[], None]) -> None:
        self.objective, self.pause = objective, pause
        self.large = objective.m > EXACT_POINTS and not objective.weights
        self.short_cuts = short_cuts_for(self)
        self.evaluations = 0
        self.idle_weights = False
        self._scores = room_for_scores(objective.blocks)
        self._scored: Floats | None = None

    @cached_property
    def curvature(self) -> Curvature:
        return Curvature(self.objective, self.pause)

    def start(self, theta: Floats) -> Iterate:
        moved = bool(np.count_nonzero(theta))
        self.idle_weights = moved and self.objective.l2 > 0
        if self.large and not moved and self.objective.loss.convex:
            self.evaluations += 1
            return Iterate(self, theta, *at_zero(self.objective))
        return self.at(theta)

    def at(self, theta: Floats) -> Iterate:
        if self.large:
            self.pause()
        self.evaluations += 1
        self._scored = theta
        return Iterate(self, theta, *self.objective(theta, self._scores))

    def probabilities(self, theta: Floats) -> list[Floats]:
        """Those of each block of points. The newest evaluation has left its own behind."""
        if theta is not self._scored:
            self.at(theta)
        return self._scores
