"""The one thing that every optimiser sees: a function from θ to J and ∇J."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats, Mask
from explorer.model.losses import Loss

# Points are taken a block at a time, so that the temporary arrays stay in the processor's cache.
_BLOCK = 8192


class Objective:
    """J(θ) = (1/m) Σᵢ costᵢ + (λ/2m) Σⱼ θⱼ², where the second sum skips the intercepts.

    features  X, (n, m); its first row is the intercept's
    targets   y, (rows, m)
    θ         (rows, n)
    """

    def __init__(
        self, loss: Loss, features: Floats, targets: Mask, l2: float, magnitudes: Floats
    ) -> None:
        self.loss = loss
        self.features = features
        self.targets = targets
        self.l2 = l2
        self.magnitudes = magnitudes
        n, m = features.shape
        self.m: int = m
        self.shape = (len(targets), n)
        self.penalty = np.full(n, l2 / self.m)
        self.penalty[0] = 0.0

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """J and ∇J = (1/m) (h − y) Xᵀ + (λ/m) θ."""
        total, gradient = 0.0, np.zeros(self.shape)
        for features, targets in self._blocks():
            cost, slopes = self.loss.total_and_slopes(theta @ features, targets)
            total += cost
            gradient += slopes @ features.T
        shrink = self.penalty * theta
        return total / self.m + 0.5 * float(np.vdot(shrink, theta)), gradient / self.m + shrink

    def hessian(self, theta: Floats) -> Floats:
        """∇²J as independent blocks: (rows, n, n), or (1, rows · n, rows · n) for softmax."""
        rows, n = self.shape
        grams: Floats = np.zeros(())
        for features, _ in self._blocks():
            curvatures = self.loss.curvatures(theta @ features)
            grams = grams + np.array([(features * w) @ features.T for w in curvatures])
        grams /= self.m
        if not self.loss.coupled:
            return grams + np.diag(self.penalty)
        blocks = np.zeros((rows, rows, n, n))
        first, second = np.triu_indices(rows, 1)
        blocks[first, second] = blocks[second, first] = -grams
        blocks[range(rows), range(rows)] = np.diag(self.penalty) - blocks.sum(axis=1)
        return blocks.transpose(0, 2, 1, 3).reshape(1, rows * n, rows * n)

    def margins(self, theta: Floats) -> Floats:
        """By how much each point's true class leads, (rows, m). Linear in θ.

        In softmax the entry of a point's own class is 0.
        """
        z = theta @ self.features
        if self.loss.coupled:
            lead: Floats = (z * self.targets).sum(axis=0) - z
            return lead
        return np.where(self.targets, z, -z)

    @cached_property
    def gram(self) -> Floats:
        """XᵀX/m in the textbook's layout, (n, n)."""
        return self.features @ self.features.T / self.m

    @cached_property
    def safe_alpha(self) -> float:
        """1/L, with L = c · λmax(XᵀX/m) + λ/m. A step of this size cannot raise J."""
        largest = float(np.linalg.eigvalsh(self.gram)[-1])
        return 1.0 / (self.loss.curvature_bound * largest + self.l2 / self.m)

    def _blocks(self) -> Iterator[tuple[Floats, Mask]]:
        for start in range(0, self.m, _BLOCK):
            yield self.features[:, start : start + _BLOCK], self.targets[:, start : start + _BLOCK]
