"""The kept steps of a recording, in bounded memory. One thread may write it while others read."""

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats

# A thinned history keeps this many steps between each power of two and the next.
_KEPT_PER_DOUBLING = 256


class Curve(NamedTuple):
    """The kept steps. `low` and `high` bound J since the one before, so no swing is lost.

    `batch` is the cost of the batch that the next step is taken on, if there are batches.
    """

    steps: Floats
    costs: Floats
    low: Floats
    high: Floats
    held_out: Floats
    batch: Floats


class History:
    def __init__(self, thinned: bool) -> None:
        self._thinned = thinned
        self._table = np.empty((64, len(Curve._fields)))
        self._low, self._high = math.inf, -math.inf
        self.thetas: list[Floats] = []
        self.steps: list[int] = []

    def note(self, cost: float) -> None:
        """Take in the cost of a step, whether that is kept or not."""
        if cost < self._low:
            self._low = cost
        if cost > self._high:
            self._high = cost

    def keeps(self, step: int) -> bool:
        stride = (1 << step.bit_length()) // (2 * _KEPT_PER_DOUBLING)
        return not self._thinned or stride <= 1 or step % stride == 0

    def keep(
        self, step: int, theta: Floats, cost: float, held_out: float, batch: float = math.nan
    ) -> None:
        count = len(self.steps)
        if count == len(self._table):
            self._table = np.concatenate([self._table, self._table])
        self._table[count] = step, cost, self._low, self._high, held_out, batch
        self._low, self._high = math.inf, -math.inf
        self.thetas.append(theta)
        self.steps.append(step)  # last, because readers take its length as what is ready

    @property
    def last(self) -> int:
        """The newest kept step, or −1."""
        return self.steps[-1] if self.steps else -1

    def index(self, step: float) -> int:
        """The place of the last kept step that is not after `step`."""
        return bisect_right(self.steps, step) - 1

    def cost(self, index: int) -> float:
        """J at the kept step in that place."""
        return self._table.item(index, 1)

    def curve(self, until: float = math.inf) -> Curve:
        count = self.index(until) + 1
        return Curve(*self._table[:count].T)
