"""The least cost of many models that each lack some terms of one large model.

Each begins where the large model's covariance predicts its optimum, and goes on by L-BFGS from
that covariance. So none forms a Hessian, and one pass over the points serves them all.
"""

from collections.abc import Sequence

import numpy as np

from explorer.model.arrays import Floats, Mask
from explorer.model.objective import Objective
from explorer.model.pausing import pause
from explorer.model.speed.blocks import Block

# With fewer terms than this, or fewer multiplications in a Hessian, fitting afresh is as quick.
_FEW_TERMS, _LITTLE_WORK = 6, 500_000
_PASSES, _BLOCK = 40, 8_192
# The share of χ² that may still be to gain. That gain is then forecast, which leaves far less.
_SETTLED = 1e-8
# The covariance loses twice the digits of its root.
_WORST_CONDITION = 1e4


def nested_costs(
    objective: Objective, theta: Floats, root: Floats, dropped: Sequence[Mask]
) -> list[float | None]:
    """J at the optimum without each set of terms, or None where it should be fitted afresh.

    `theta` is the optimum with them all, and `root` is S with SᵀS the covariance of its free rows.
    """
    few = objective.shape[1] < _FEW_TERMS or objective.columns * root.size < _LITTLE_WORK
    if few or np.linalg.cond(root) > _WORST_CONDITION:
        return [None] * len(dropped)
    fixed = int(objective.loss.coupled)  # softmax's first row is held at 0
    free = (theta[fixed:] - fixed * theta[0]).ravel()
    inverse, least = objective.m * root.T @ root, objective(theta)[0]
    searches = [_Search(free, inverse, np.tile(terms, len(theta) - fixed)) for terms in dropped]
    for _ in range(_PASSES):
        if not (going := [search for search in searches if search.least is None]):
            break
        thetas = np.zeros((len(going), *theta.shape))
        thetas[:, fixed:] = np.reshape([s.trial for s in going], thetas[:, fixed:].shape)
        for search, cost, gradient in zip(going, *_evaluate(objective, thetas), strict=True):
            tolerance = _SETTLED * max(cost - least, 0.5 / objective.m)
            search.learn(float(cost), gradient[fixed:].ravel(), tolerance)
    return [search.least for search in searches]


class _Search:
    """L-BFGS with the `dropped` weights held at 0. It is told J and ∇J at each `trial`."""

    def __init__(self, optimum: Floats, inverse: Floats, dropped: Mask) -> None:
        self._inverse, self._dropped = inverse, dropped
        self._pull = np.linalg.solve(inverse[dropped][:, dropped], inverse[dropped]).T
        self._pairs: list[tuple[Floats, Floats]] = []
        self._best: tuple[Floats, float, Floats] | None = None
        self.trial = self._held(optimum)
        self.least: float | None = None

    def learn(self, cost: float, gradient: Floats, tolerance: float) -> None:
        gradient = np.where(self._dropped, 0.0, gradient)
        if self._best:
            theta, lowest, slope = self._best
            if (self.trial - theta) @ (gradient - slope) > 0:
                self._pairs.append((self.trial - theta, gradient - slope))
            if not cost <= lowest * (1 + 1e-14):
                self.trial = theta + (self.trial - theta) / 4
                return
        self._best = self.trial, cost, gradient
        step = self._solve(-gradient)
        self.trial = self.trial + step
        if (gain := -float(gradient @ step) / 2) < tolerance:
            self.least = cost - gain

    def _held(self, weights: Floats) -> Floats:
        """The nearest weights, as the covariance measures it, that are 0 where they are dropped."""
        return np.where(self._dropped, 0.0, weights - self._pull @ weights[self._dropped])

    def _solve(self, b: Floats) -> Floats:
        """H⁻¹b, by the two loops of L-BFGS."""
        shares = []
        for s, y in reversed(self._pairs):
            shares.append(s @ b / (s @ y))
            b = b - shares[-1] * y
        x = self._held(self._inverse @ b)
        for s, y in self._pairs:
            x += (shares.pop() - y @ x / (s @ y)) * s
        return x


def _evaluate(objective: Objective, thetas: Floats) -> tuple[Floats, Floats]:
    """J and ∇J at each of a stack of θ."""
    loss, stacked = objective.loss, thetas.reshape(-1, thetas.shape[2])
    costs, gradients = np.zeros(len(thetas)), np.zeros(stacked.shape)
    for start in range(0, objective.columns, _BLOCK):
        pause()
        part = objective.batch(slice(start, start + _BLOCK))
        block = Block(loss, part.features, part.targets, (), part.weights)
        scores = stacked @ block.features
        for k, z in enumerate(np.split(scores, len(thetas))):
            h = loss.probabilities(z)
            costs[k] += block.total_weight * block.cost(z, h)
            z[:] = block.weighted(loss.slopes(h, block.targets))
        gradients += scores @ block.features.T
    return costs / objective.total_weight, gradients.reshape(thetas.shape) / objective.total_weight
