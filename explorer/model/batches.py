"""The points that each step of stochastic descent sees."""

from functools import lru_cache
from typing import Any

import numpy as np

from explorer.model.arrays import Integers
from explorer.model.limits import Refusal
from explorer.model.objective import Objective

MAX_SHUFFLED = 20_000_000
DECAY_STEPS = 300
"""On batches the automatic α is divided by 1 + step / this, so that the noise dies down."""


class Batches:
    """Each epoch shuffles the m points and cuts them into batches, of which the last may be short.

    A row with a count is that many points. Several threads may ask for any step's batch.
    """

    def __init__(self, whole: Objective, counts: Integers | None, size: int, seed: int) -> None:
        if whole.m > MAX_SHUFFLED:
            raise Refusal(
                f"Batches are drawn from at most {MAX_SHUFFLED:,} points, and the counts add up "
                f"to {whole.m:,}. Use an optimiser that sees all the points at each step."
            )
        self._whole, self.size, self.per_epoch = whole, size, -(-whole.m // size)
        self._ends = None if counts is None else np.cumsum(counts)
        # The weight of a single point, which is 1 unless the classes are balanced.
        self.weights = whole.weights
        if whole.weights is not None and counts is not None:
            self.weights = whole.weights / counts
        self._order = lru_cache(maxsize=3)(_Shuffles(whole.m, seed).order)

    def rows(self, step: int) -> Integers:
        """The training rows that lead from this step to the next."""
        epoch, place = divmod(step, self.per_epoch)
        points = self._order(epoch)[place * self.size : (place + 1) * self.size]
        return points if self._ends is None else self._ends.searchsorted(points, side="right")

    def objective(self, step: int) -> Objective:
        """The mean cost of those points, with the whole penalty."""
        whole, rows = self._whole, self.rows(step)
        x, y = whole.features.take(rows, axis=1), whole.targets.take(rows, axis=1)
        weights = None if self.weights is None else self.weights[rows]
        return Objective(whole.loss, x, y, whole.penalties, weights, m=len(rows))

    @property
    def noise(self) -> float:
        """Roughly how much more sharply a batch's cost curves than J does."""
        whole = self._whole
        lengths = np.einsum("nm,nm->m", whole.features, whole.features)
        lengths = whole.weighted(lengths if self.weights is None else lengths * self.weights)
        return whole.loss.curvature_bound * float(lengths.sum()) / whole.m / self.size


class _Shuffles:
    """One generator's permutations. Its state is kept for each, so any can be drawn again."""

    def __init__(self, m: int, seed: int) -> None:
        self._m, self._seed = m, seed
        self._states: dict[int, Any] = {0: np.random.default_rng(seed).bit_generator.state}

    def order(self, epoch: int) -> Integers:
        random, first = np.random.default_rng(self._seed), min(epoch, len(self._states) - 1)
        random.bit_generator.state = self._states[first]
        for done in range(first, epoch + 1):
            order = random.permutation(self._m)
            self._states[done + 1] = random.bit_generator.state
        return order
