"""The one thing that every optimiser sees: a function from θ to J and ∇J."""

from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats, Mask
from explorer.model.features import FeatureMap
from explorer.model.losses import Loss, class_pairs
from explorer.model.speed.blocks import Block, split_into_blocks


class Objective:
    """J(θ) = (1/m) Σᵢ costᵢ + (λ/2m) Σⱼ θⱼ², where the second sum skips the intercepts.

    features     X, (n, m); its first row is the intercept's
    targets      y, (rows, m)
    θ            (rows, n)
    weights      empty, but in a coarse summary: what each block's points count for, not 1/m
    feature_map  what made X, if that is known; Newton's method is faster with it

    Nothing in it changes once it is made, so several threads may call it at once.
    """

    def __init__(
        self,
        loss: Loss,
        features: Floats,
        targets: Mask,
        l2: float,
        magnitudes: Floats,
        feature_map: FeatureMap | None = None,
    ) -> None:
        self.loss = loss
        self.features = features
        self.targets = targets
        self.l2 = l2
        self.magnitudes = magnitudes
        self.feature_map = feature_map
        n, m = features.shape
        self.m: int = m
        self.shape = (len(targets), n)
        self.penalty = np.zeros(n)
        self.penalty[1:] = l2 / m
        # NumPy is quickest with arrays of one shape, and with no Python number to convert.
        self._zero, self._m = np.zeros(self.shape), np.array(float(m))
        self._penalties = self.penalty[None]
        self.weights: list[Floats] = []
        self.blocks = split_into_blocks(loss, features, targets)
        # `dot` is quicker to call, but would copy a block that is only part of X.
        self._product = np.ndarray.dot if len(self.blocks) == 1 else np.matmul

    def __call__(self, theta: Floats, scores: list[Floats] | None = None) -> tuple[float, Floats]:
        """J and ∇J = (1/m) (h − y) Xᵀ + (λ/m) θ.

        A caller who needs ∇²J next lends room for each block's `scores`, and finds its
        probabilities there afterwards.
        """
        cost, gradient = 0.0, self._zero
        for i, (features, _, code) in enumerate(self.blocks):
            z = self._product(theta, features, scores[i] if scores else None)
            total, errors = self.loss.measure(z, code)  # Σ cost, and h − y
            cost, gradient = cost + total, gradient + self._product(errors, features.T)
        cost, gradient = cost / self.m, gradient / self._m
        if self.l2:
            shrink = self._penalties * theta
            cost, gradient = cost + 0.5 * float(np.vdot(shrink, theta)), gradient + shrink
        return cost, gradient

    def hessian(self, theta: Floats) -> Floats:
        """∇²J = (1/m) X diag(h (1 − h)) Xᵀ + (λ/m) I, with no penalty on the intercept.

        It comes as independent blocks: (rows, n, n), or (1, rows · n, rows · n) for softmax.
        """
        rows, n = self.shape
        grams: Floats = np.zeros(())
        for features, _, _ in self.blocks:
            curvatures = self.loss.curvatures(theta @ features) / self.m
            grams = grams + weighted_grams(features, curvatures)
        if not self.loss.coupled:
            return grams + np.diag(self.penalty)
        blocks = np.zeros((rows, rows, n, n))
        first, second = class_pairs(rows)
        blocks[first, second] = blocks[second, first] = -grams
        blocks[range(rows), range(rows)] = np.diag(self.penalty) - blocks.sum(axis=1)
        return blocks.transpose(0, 2, 1, 3).reshape(1, rows * n, rows * n)

    def margins(self, theta: Floats, block: Block | None = None) -> Floats:
        """By how much each point's true class leads, (rows, m), or in one block. Linear in θ.

        In softmax the entry of a point's own class is 0.
        """
        if block is None:
            return np.hstack([self.margins(theta, block) for block in self.blocks])
        lead: Floats = -theta @ block.features
        if self.loss.coupled:
            lead -= lead.take(block.code)
        else:
            lead *= block.code
        return lead

    def independent_parts(self) -> list[tuple["Objective", slice]]:
        """Each model that could be trained alone, with its rows of θ: one-vs-rest has several."""
        if self.loss.coupled or self.shape[0] == 1:
            return [(self, slice(None))]
        return [
            (
                Objective(self.loss, self.features, y[None], self.l2, self.magnitudes),
                slice(k, k + 1),
            )
            for k, y in enumerate(self.targets)
        ]

    @cached_property
    def gram(self) -> Floats:
        """XᵀX/m in the textbook's layout, (n, n)."""
        return self.features @ self.features.T / self.m

    @cached_property
    def safe_alpha(self) -> float:
        """1/L, with L = c · λmax(XᵀX/m) + λ/m. A step of this size cannot raise J."""
        largest = float(np.linalg.eigvalsh(self.gram)[-1])
        return 1.0 / (self.loss.curvature_bound * largest + self.l2 / self.m)


def weighted_grams(features: Floats, weights: Floats) -> Floats:
    """X diag(w) Xᵀ for each row w of the weights, (len(weights), n, n)."""
    n, m = features.shape
    if len(weights) * n * m > 100_000:  # too much to hold at once
        return np.array([(features * w) @ features.T for w in weights])
    if n <= 4 and m > 500:  # BLAS is slow to multiply such thin matrices
        grams: Floats = np.vecdot((features * weights[:, None])[:, :, None], features)
        return grams
    return (features * weights[:, None]) @ features.T
