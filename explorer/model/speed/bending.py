"""H times a direction, from the probabilities alone: no Hessian, and no exponential."""

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective


def hessian_times(objective: Objective, probabilities: list[Floats], direction: Floats) -> Floats:
    """For a convex loss, given each block's probabilities.

    Scores that move by u move h by h (1 − h) u, and softmax's p by p (u − Σₖ pₖuₖ).
    """
    product = objective.penalty * direction
    for (features, _, _), p in zip(objective.blocks, probabilities, strict=True):
        u = direction @ features
        if objective.loss.coupled:
            u -= np.einsum("km,km->m", p, u)
            u *= p
        else:
            u *= objective.loss.curvatures_at(p)
        product += u @ features.T / objective.m
    return product
