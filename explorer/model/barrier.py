"""Softmax's optimum where it is barely finite, by an interior-point method.

With hundreds of weights and λ = 0, the best polynomials swing by millions between the points. To
Newton's method, a point that is far ahead of a rival class is then a wall that it cannot see until
a step runs into it, and it finds one such wall in each step. Here every probability p has a slack
s, with p s = μ, and a curvature p / (1 + s) that fades only slowly with the lead. So all the walls
are felt from afar, and less and less as μ falls to 0. The steps are Mehrotra's.
"""

from functools import partial

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective, State
from explorer.model.outliers import curvature_axes
from explorer.model.pausing import pause
from explorer.model.speed import tuned

_MOST_STEPS = 200
# After so many steps that found no lower J, rounding has taken over.
_PATIENCE = 10
_LEAST_MU, _NO_COST = 1e-12, 1e-4
_REPEATED = 1e-12


def past_walls(objective: Objective) -> tuple[State, bool]:
    """The state with the least J that it finds, and whether it got to the end of its way."""
    sizes, mixes = curvature_axes(objective, np.zeros(objective.shape))
    clear = sizes > _REPEATED * sizes[0]
    basis = mixes[clear] * (objective.m**0.5 / sizes[clear])[:, None]
    x, y = basis @ objective.features, objective.targets
    even = tuned(Objective(objective.loss, x, y, (), objective.weights))

    theta, p, s = np.zeros(even.shape), np.full(y.shape, 1 / len(y)), np.ones(y.shape)
    best, idle = even.at(theta), 0
    for _ in range(_MOST_STEPS):
        pause()
        if (mu := np.mean(p * s)) < _LEAST_MU or best.cost < _NO_COST or idle == _PATIENCE:
            break
        try:
            towards = partial(_direction, even, _root(even, p / (1 + s)), theta @ x, p, s)
        except np.linalg.LinAlgError:
            break
        # How far it could go towards μ = 0 decides how small a μ to aim for.
        _, dp, ds, share = towards(0.0)
        aim = mu * (np.mean((p + share * dp) * (s + share * ds)) / mu) ** 2
        step, dp, ds, share = towards(aim - dp * ds * share**0.5)
        theta, p, s = theta + share * step, p + share * dp, s + share * ds
        here = even.at(theta)
        best, idle = (here, 0) if here.cost <= best.cost else (best, idle + 1)
    # Once every point is right, doubling θ doubles every margin. Newton's method would creep.
    while best.cost > _NO_COST and (doubled := even.at(2 * best.theta)).cost < best.cost / 2:
        best = doubled
    theta = best.theta @ basis
    return objective.at(theta - theta.mean(axis=0)), bool(mu < 1e3 * _LEAST_MU)


def _root(objective: Objective, w: Floats) -> Floats:
    """Cholesky's factor of the Hessian with curvatures w. The first row of θ is held at 0."""
    n = objective.shape[1]
    hessian = objective.hessian(w / np.sqrt(w.sum(axis=0)))[0, n:, n:]
    return np.asarray(np.linalg.cholesky(hessian + np.diag(1e-14 * hessian.diagonal())), float)


def _direction(
    objective: Objective, root: Floats, z: Floats, p: Floats, s: Floats, mu: Floats | float
) -> tuple[Floats, Floats, Floats, float]:
    """Newton's changes of θ, p and s, and the share of them that keeps p and s positive.

    They aim for (p − y) Xᵀ = 0, log p = z + s less a number for each point, and p s = μ.
    """
    from scipy.linalg import cho_solve  # slow to import

    w, gap = p / (1 + s), z - np.log(p) + mu / p

    def moved(u: Floats) -> Floats:
        change: Floats = w * (u - (w * u).sum(axis=0) / w.sum(axis=0))
        return change

    step, gradient = np.zeros(objective.shape), objective.gradient(p + moved(gap))
    step[1:].flat[:] = cho_solve((root.T, False), -gradient[1:].ravel(), check_finite=False)
    dp = moved(step @ objective.features + gap)
    ds = (mu - s * dp) / p - s
    return step, dp, ds, 0.99 / max(0.99, -(dp / p).min(), -(ds / s).min())
