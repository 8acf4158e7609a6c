"""Conjugate gradient, BFGS and L-BFGS, from SciPy."""

from functools import partial
from typing import Any

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective, State
from explorer.model.optimisers.optimiser import Optimiser, Visit


def from_scipy(title: str, method: str, **options: Any) -> Optimiser:
    loop = partial(scipy_loop, method=method, **options)
    return Optimiser(title, step_limit=10_000, loop=loop, library="scipy.optimize")


def scipy_loop(
    objective: Objective, here: State, visit: Visit, method: str, **options: float
) -> None:
    """SciPy's `minimize`, with no stopping rule but `visit`, which is shown each step."""
    from scipy.optimize import minimize  # slow to import, so not until it is needed

    tried, stopped, before = here, False, np.inf

    def evaluate(flat: Floats) -> tuple[float, Floats]:
        nonlocal tried
        if not np.array_equal(flat, tried.theta.ravel()):
            tried = objective.at(flat.reshape(objective.shape).copy())
        return tried.cost, tried.gradient.flatten()

    def record(intermediate_result: Any) -> None:
        nonlocal here, stopped
        evaluate(intermediate_result.x)
        here, stopped = tried, visit(tried)
        if stopped:
            raise StopIteration

    options |= {"gtol": 0.0, "maxiter": 2**31 - 1}
    # A line search can fail far from the optimum, misled by old curvature. Then start afresh.
    while not stopped and here.cost < before:
        before, start = here.cost, here.theta.ravel()
        minimize(evaluate, start, jac=True, method=method, callback=record, options=options)
