"""The L1 penalty, or lasso. With the L2 penalty it makes the elastic net."""

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.penalties.penalty import Penalty


class L1(Penalty):
    """(λ₁/m) Σⱼ |θⱼ|, whose corner at 0 holds weak weights at exactly 0."""

    smooth = False

    def at(self, theta: Floats) -> tuple[float, Floats]:
        return self.strength * float(abs(theta[:, 1:]).sum()), np.zeros(theta.shape)

    def shrink(self, theta: Floats, alpha: float) -> Floats:
        """Soft thresholding: each weight moves αλ₁/m towards 0, and stops there."""
        cut = np.clip(theta, -alpha * self.strength, alpha * self.strength)
        cut[:, 0] = 0.0  # the intercepts go free
        return theta - cut

    def least_slope(self, theta: Floats, gradient: Floats) -> Floats:
        pull = self.strength * np.sign(theta)
        pull[:, 0] = 0.0
        return np.where(theta == 0, self.shrink(gradient, 1.0), gradient + pull)
