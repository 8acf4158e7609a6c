"""Conjugate gradient, BFGS and L-BFGS, from SciPy."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.optimisers.protocol import Minimise, Visit

# SciPy's own stopping rules are switched off, so that one rule ends every optimiser's run.
_ENDLESS = {"gtol": 0.0, "maxiter": 2**31 - 1}
_OPTIONS = {"L-BFGS-B": {**_ENDLESS, "ftol": 0.0, "maxfun": 2**31 - 1}}


def scipy_method(name: str) -> Minimise:
    from scipy.optimize import minimize  # 0.25 s and 57 MB, so not until it is needed

    options = _OPTIONS.get(name, _ENDLESS)
    return partial(_minimise, partial(minimize, jac=True, method=name, options=options))


def _minimise(
    minimize: Callable[..., object], objective: Objective, theta: Floats, visit: Visit, alpha: float
) -> int:
    """Run `scipy.optimize.minimize`, and show each iterate through its callback."""
    tried = theta
    cost, gradient = objective(theta)
    evaluations = 1
    least, stopped = cost, visit(theta, cost, gradient)

    def evaluate(flat: Floats) -> tuple[float, Floats]:
        nonlocal tried, cost, gradient, evaluations
        if not np.array_equal(flat, tried.ravel()):
            tried = flat.reshape(objective.shape).copy()
            cost, gradient = objective(tried)
            evaluations += 1
        return cost, gradient.flatten()

    def record(intermediate_result: Any) -> None:
        nonlocal theta, least, stopped
        evaluate(intermediate_result.x)
        theta, least, stopped = tried, cost, visit(tried, cost, gradient)
        if stopped:
            raise StopIteration

    # A line search can fail far from the optimum, misled by old curvature. Then start afresh.
    before = np.inf
    while not stopped and least < before:
        before = least
        minimize(evaluate, theta.ravel(), callback=record)
    return evaluations
