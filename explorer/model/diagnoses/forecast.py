"""Where gradient descent will be after many steps, found without taking them."""

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective, State
from explorer.model.optimisers.line_search import line_search
from explorer.model.pausing import pause


def forecast(objective: Objective, theta: Floats, alpha: float, steps: int) -> State:
    """The point that so many steps of size α reach, in about log₂(steps) leaps.

    Where J is quadratic, k steps move θ along each eigenvector of the Hessian, with eigenvalue
    e, by −(1 − exp(−kαe)) / e times the slope there. J is not quadratic, so each leap is only as
    long as all the earlier ones together, and then the Hessian is taken again.
    """
    here = objective.at(theta)
    done, total = 0.0, alpha * steps
    while done < total:
        pause()
        leap = min(max(done, objective.safe_alpha), total - done)
        values, vectors = np.linalg.eigh(objective.hessian(here.h))
        decay = np.maximum(leap * values, 1e-12)[..., None]
        slopes = vectors.transpose(0, 2, 1) @ here.gradient.reshape(len(values), -1, 1)
        step = vectors @ (leap * np.expm1(-decay) / decay * slopes)
        there = line_search(objective, here, step.reshape(objective.shape))
        if there is None:
            break
        here, done = there, done + leap
    return here
