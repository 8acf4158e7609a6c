"""The objective of many points, a block at a time, so that its arrays stay in the cache."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.features import FeatureMap
from explorer.model.objective import Objective, State
from explorer.model.pausing import pause
from explorer.model.speed.moments import moments_for

_SCORES = 32_000
_FEWEST_POINTS = 2_000
_FACTORS, _FEW_LOGS = 32, 5_000
# The cache holds this many entries of X. With this many terms, symmetry saves more than it costs.
_PIECE_ENTRIES, _MANY_TERMS = 50_000, 40
_WIDE_PIECE = 4_000
# With fewer terms, BLAS is quickest on products of up to this many multiplications.
_SMALL_PRODUCT = 1_000_000


class Block(Objective):
    """Its cost comes from the h that ∇J needs anyway, which saves a second exponential."""

    def cost(self, z: Floats, h: Floats | None = None) -> float:
        if not self.loss.convex:
            return super().cost(z)
        h, y = self.loss.probabilities(z) if h is None else h, self.targets
        if y.dtype != bool:  # shares of a class, which are rough anyway
            return self._cost_by_lead(z, h)
        own = np.einsum("km,km->m", y, h) if self.loss.coupled else abs(h - ~y)
        # Rounding h moves a point's cost by 10⁻¹⁶ / own, which the mean must make up for.
        if own.item(own.argmin()) * self.columns > 1:
            cost = -self._mean_log(own)
        else:
            cost = self._cost_by_lead(z, h)
        return super().cost(z) if cost < 0.01 else cost  # an h near 1 rounds a tiny cost away

    def _cost_by_lead(self, z: Floats, h: Floats) -> float:
        """A point costs the lead of the best score over its own, less the log of the best h."""
        if self.loss.coupled:
            lead, best = z.max(axis=0) - np.einsum("km,km->m", self.targets, z), h.max(axis=0)
        else:
            lead, best = np.maximum(z, 0.0) - self.targets * z, np.maximum(h, 1.0 - h)
        return float(self.weighted(lead).sum()) / self.total_weight - self._mean_log(best)

    def _mean_log(self, chances: Floats) -> float:
        """(1/m) Σ log p, where no p is tiny. The log of a product saves most of the logs."""
        if self.weights is None and chances.size > _FEW_LOGS:
            flat, odd = chances.ravel(), chances.size % _FACTORS
            chances = np.concatenate([flat[odd:].reshape(_FACTORS, -1).prod(axis=0), flat[:odd]])
        return float(self.weighted(np.log(chances)).sum()) / self.total_weight

    def grams(self, h: Floats, curvatures: Callable[[Floats], Floats]) -> Floats:
        """X diag(c) Xᵀ is S Sᵀ with S = X diag(√c), and NumPy works out only half of that."""
        n, weights = self.shape[1], self.weighted(curvatures(h))
        factors = np.sqrt(weights) if n >= _MANY_TERMS else weights
        width = (
            _WIDE_PIECE if n >= _MANY_TERMS else min(_PIECE_ENTRIES // n, _SMALL_PRODUCT // n**2)
        )
        grams = np.zeros((len(weights), n, n))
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
        self._moments = moments_for(self, feature_map)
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


def _arguments(plain: Objective) -> tuple[Any, ...]:
    data = plain.loss, plain.features, plain.targets
    return *data, plain.penalties, plain.weights, plain.magnitudes
