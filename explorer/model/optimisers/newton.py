"""Newton's method with a line search."""

from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.optimisers.protocol import Visit


class Point(NamedTuple):
    theta: Floats
    cost: float
    gradient: Floats


def newton(objective: Objective, theta: Floats, visit: Visit, alpha: float) -> int:
    """θ ← θ − t H⁻¹∇J, with t halved from 1 until the cost falls."""
    here: Point | None = Point(theta, *objective(theta))
    evaluations = 1
    while here and not visit(*here):
        step, _ = newton_step(objective, here.theta, here.gradient)
        here, tries = line_search(objective, here, step)
        evaluations += tries
    return evaluations


def newton_step(objective: Objective, theta: Floats, gradient: Floats) -> tuple[Floats, int]:
    """−H⁻¹∇J and the rank of H. Where H is singular, the shortest step that does the job."""
    rows, n = objective.shape
    hessian = objective.hessian(theta)
    size = np.tile(objective.magnitudes, hessian.shape[1] // n)
    hessian /= np.outer(size, size)
    slope = (gradient / objective.magnitudes).reshape(len(hessian), -1, 1)
    if objective.loss.coupled:
        # Adding one number to an unpenalised column of W changes nothing. Curvature in those
        # directions makes H invertible, and keeps each column's sum as it is.
        hessian += np.kron(np.ones((rows, rows)), np.diag(objective.penalty == 0)) / rows**2

    values, vectors = np.linalg.eigh(hessian)
    floor = 1e-14 * np.maximum(np.median(np.diagonal(hessian, 0, 1, 2), axis=1), 1e-3)[:, None]
    floor = np.maximum(floor, 2e-15 * values[:, -1:])
    along = (vectors.transpose(0, 2, 1) @ slope)[..., 0]
    flat = values < floor
    along[flat & (abs(along) < 1e-13)] = 0.0
    step = -(vectors @ (along / np.maximum(values, floor))[..., None]).reshape(rows, n)
    step[:, ~objective.gram.any(axis=0) & ~gradient.any(axis=0)] = 0.0
    return step / objective.magnitudes, int(np.count_nonzero(~flat))


def line_search(objective: Objective, here: Point, step: Floats) -> tuple[Point | None, int]:
    """The first of θ + step, θ + step/2, … that is better, and the evaluations that it took."""
    promised = float(np.vdot(here.gradient, step))
    for tries in range(1, 80):
        theta = here.theta + step
        there = Point(theta, *objective(theta))
        if there.cost < here.cost + 1e-4 * promised:
            return there, tries
        if -promised < 1e-15 * here.cost:
            # J is too coarse to tell points this close apart, but its gradient is not.
            flatter = abs(there.gradient).max() < 0.9 * abs(here.gradient).max()
            return (there if flatter and there.cost <= here.cost * (1 + 1e-14) else None), tries
        step, promised = step / 2, promised / 2
    return None, tries
