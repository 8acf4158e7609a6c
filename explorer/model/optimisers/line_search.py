"""How far to go along a step that may overshoot."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypeVar

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective


class Point(NamedTuple):
    theta: Floats
    cost: float
    gradient: Floats


class Evaluated(Protocol):
    @property
    def theta(self) -> Floats: ...
    @property
    def cost(self) -> float: ...
    @property
    def gradient(self) -> Floats: ...


Found = TypeVar("Found", bound=Evaluated)


def line_search(objective: Objective, here: Point, step: Floats) -> Point | None:
    """The first of θ + step, θ + step/2, … that is better."""
    return backtrack(lambda theta: Point(theta, *objective(theta)), here, step)


def backtrack(
    evaluate: Callable[[Floats], Found], here: Evaluated, step: Floats, most_tries: int = 80
) -> Found | None:
    """The same, for any record of θ, J and ∇J that `evaluate` makes."""
    promised = float(np.vdot(here.gradient, step))
    for _ in range(most_tries):
        there = evaluate(here.theta + step)
        if there.cost < here.cost + 1e-4 * promised:
            return there
        if -promised < 1e-14 * here.cost:
            # J is too coarse to tell points this close apart, but its gradient is not.
            flatter = abs(there.gradient).max() < 0.9 * abs(here.gradient).max()
            return there if flatter and there.cost <= here.cost * (1 + 1e-13) else None
        step, promised = step / 2, promised / 2
    return None
