"""How far to go along a step that may overshoot."""

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective, State


def line_search(
    objective: Objective, here: State, step: Floats, tries: int = 80, promised: float | None = None
) -> State | None:
    """The first of θ + step, θ + step/2, … that lowers J, if any does."""
    if promised is None:
        promised = float(np.vdot(here.gradient, step))  # the change in J, if J were a plane
    for _ in range(tries):
        there = objective.at(here.theta + step)
        if there.cost < here.cost + 1e-4 * promised:  # Armijo's condition
            return there
        if -promised < 1e-14 * here.cost:
            # J is too coarse to tell points this close apart, but its gradient is not.
            flatter = objective.steepness(there).max() < 0.9 * objective.steepness(here).max()
            return there if flatter and there.cost <= here.cost * (1 + 1e-13) else None
        step, promised = step / 2, promised / 2
    return None
