"""The L2 penalty, or ridge."""

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.penalties.penalty import Penalty


class L2(Penalty):
    """(λ/2m) Σⱼ θⱼ², whose gradient is (λ/m) θ."""

    def at(self, theta: Floats) -> tuple[float, Floats]:
        weights = theta.copy()
        weights[:, 0] = 0.0  # the intercepts go free
        return self.strength / 2 * float(np.vdot(weights, weights)), self.strength * weights

    def curvature(self) -> float:
        return self.strength
