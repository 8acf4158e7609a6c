"""The objective of many points, a block at a time, so that its arrays stay in the cache."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.features import FeatureMap
from explorer.model.objective import Objective, State
from explorer.model.pausing import pause
from explorer.model.speed.moments import Moments, moments_for

_SCORES = 32_000
_FEWEST_POINTS = 2_000
_FACTORS = 32
# The cache holds this many entries of X. With this many terms, symmetry saves more than it costs.
_PIECE_ENTRIES, _MANY_TERMS = 50_000, 40
# With fewer terms, BLAS is quickest on products of up to this many multiplications.
_SMALL_PRODUCT = 1_000_000


class Block(Objective):
    """Its cost comes from the h that ∇J needs anyway, which saves a second exponential."""

    def cost(self, z: Floats, h: Floats | None = None) -> float:
        """A point costs the lead of the best score over its own, less the log of the best h."""
        if not self.loss.convex:
            return super().cost(z)
        h, y = self.loss.probabilities(z) if h is None else h, self.targets
        if self.loss.coupled:
            lead, best = z.max(axis=0) - np.einsum("km,km->m", y, z), h.max(axis=0)
        else:
            lead, best = np.maximum(z, 0.0) - y * z, np.maximum(h, 1.0 - h)
        if self.weights is not None:
            cost = float(self.weighted(lead - np.log(best)).sum()) / self.total_weight
        else:
            cost = (float(lead.sum()) - _sum_of_logs(best.ravel())) / self.columns
        # An h near 1 has rounded away a tiny cost. Shares of a class, in place of y, are rough.
        return super().cost(z) if cost < 0.01 and y.dtype == bool else cost

    def grams(self, h: Floats, curvatures: Callable[[Floats], Floats]) -> Floats:
        """X diag(c) Xᵀ is S Sᵀ with S = X diag(√c), and NumPy works out only half of that."""
        n, weights = self.shape[1], self.weighted(curvatures(h))
        factors = np.sqrt(weights) if n >= _MANY_TERMS else weights
        grams, width = np.zeros((len(weights), n, n)), max(_PIECE_ENTRIES // n, 500)
        if n < _MANY_TERMS:
            width = min(width, _SMALL_PRODUCT // n**2)
        for start in range(0, self.columns, width):
            x = self.features[:, start : start + width]
            for gram, factor in zip(grams, factors[:, start : start + width], strict=True):
                scaled = x * factor
                gram += scaled @ (scaled if n >= _MANY_TERMS else x).T
        return grams / self.total_weight


class BlockedObjective(Objective):
    """`feature_map` is what made X, if that is known."""

    def __init__(self, plain: Objective, feature_map: FeatureMap | None) -> None:
        super().__init__(*_arguments(plain))
        self.feature_map = feature_map
        self.many_variables = feature_map is not None and len(feature_map.centre) > 2
        count = -(-self.columns // max(_SCORES // self.shape[0], _FEWEST_POINTS))
        cuts = [
            slice(i * self.columns // count, (i + 1) * self.columns // count) for i in range(count)
        ]
        blocks = [(columns, Block(*_arguments(plain.batch(columns)))) for columns in cuts]
        self._blocks = [(columns, block) for columns, block in blocks if block.total_weight]

    def blocks(self) -> Sequence[Block]:
        return [block for _, block in self._blocks]

    def at(self, theta: Floats, memory: Any = None) -> State:
        if not np.count_nonzero(theta):
            return self._at_zero(theta, memory)
        if (first := self._blocks[0][1]).columns == self.columns:
            z = theta @ self.features
            h = self.loss.probabilities(z)
            state = State(theta, first.cost(z, h), self.gradient(h), h, memory)
            return self.penalised(state)
        state = State(theta, 0.0, np.zeros(self.shape), np.empty(self.targets.shape), memory)
        for columns, block in self._blocks:
            pause()
            share, z = block.total_weight / self.total_weight, theta @ block.features
            state.h[:, columns] = h = self.loss.probabilities(z)
            state.cost += share * block.cost(z, h)
            state.gradient += share * block.gradient(h)
        return self.penalised(state)

    def _at_zero(self, theta: Floats, memory: Any) -> State:
        """Every point has the same h there, and the same cost."""
        z = theta[:, :1]
        h, cost = self.loss.probabilities(z), self.loss.costs(z, self.targets[:, :1]).item()
        total = sum(block.total_weight * block.gradient(h) for block in self.blocks())
        gradient = np.divide(total, self.total_weight)
        everywhere = np.broadcast_to(h, self.targets.shape)
        return self.penalised(State(theta, cost, gradient, everywhere, memory))

    def grams(self, h: Floats, curvatures: Callable[[Floats], Floats]) -> Floats:
        if not h.strides[1] and not self._moments:  # every point has the same h, as at θ = 0
            return curvatures(h[:, :1])[..., None] * self.gram
        total: Floats = np.zeros(())
        for columns, block in self._blocks:
            pause()
            if self._moments:
                total = total + self._moments.sums(
                    columns, block.weighted(curvatures(h[:, columns]))
                )
            else:
                total = total + block.total_weight * block.grams(h[:, columns], curvatures)
        total /= self.total_weight
        return self._moments.grams(total) if self._moments else total

    def hessian_product(self, h: Floats, direction: Floats) -> Floats:
        """H times a direction, without forming H.

        Scores that move by u move h by h (1 − h) u, and softmax's by h (u − Σₖ hₖuₖ).
        """
        product = self.ridge * direction
        for columns, block in self._blocks:
            pause()
            u, own = direction @ block.features, h[:, columns]
            if self.loss.coupled:
                u -= np.einsum("km,km->m", own, u)
            u *= own if self.loss.coupled else self.loss.curvatures(own)
            product += block.weighted(u) @ block.features.T / self.total_weight
        return product

    @cached_property
    def _moments(self) -> Moments | None:
        return moments_for(self, self.feature_map)


def _arguments(plain: Objective) -> tuple[Any, ...]:
    data = plain.loss, plain.features, plain.targets
    return *data, plain.penalties, plain.weights, plain.magnitudes


def _sum_of_logs(factors: Floats) -> float:
    """Σ log f, for f from 1/20 to 1. The log of a product saves most of the logs."""
    whole = len(factors) - len(factors) % _FACTORS
    if whole > 50 * _FACTORS:
        factors = np.append(factors[:whole].reshape(_FACTORS, -1).prod(axis=0), factors[whole:])
    return float(np.log(factors).sum())
