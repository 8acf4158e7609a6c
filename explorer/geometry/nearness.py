"""How far each point is from the slice, in standard deviations of the held predictors."""

import math

import numpy as np

from explorer.document.dataset import Dataset
from explorer.geometry.slice import Slice
from explorer.model.arrays import Floats, Integers

OPACITIES = (1.0, 0.45, 0.16)
"""Of near points, of those further off, and of far ones."""

_NEAR, _FAR = 0.5, 1.2
_OTHER_LEVEL, _FURTHEST = 2.0, 100.0


class Nearness:
    """For one data set and one choice of axes. Moving one slider reads only that predictor."""

    def __init__(self, data: Dataset, shown: Slice) -> None:
        self._data, self._held = data, dict(shown.held)
        self._spreads = data.points[:: len(data) // 2000 + 1].std(axis=0) if len(data) else None
        self._squares = np.zeros(len(data))
        self._columns: dict[int, Floats] = {}
        for start in range(0, len(data), 4096):  # a block stays in the cache for all its columns
            block = data.points[start : start + 4096]
            squares = (self._square(i, block[:, i] - value) for i, value in shown.held)
            self._squares[start : start + 4096] = sum(squares)

    def grades(self, shown: Slice) -> Integers:
        """Each point's index in `OPACITIES`."""
        for i, value in shown.held:
            if value != self._held[i]:
                if i not in self._columns:  # a copy is read several times as fast
                    self._columns = {i: self._data.points[:, i].copy()}
                self._squares += self._square(i, self._columns[i] - value)
                self._squares -= self._square(i, self._columns[i] - self._held[i])
                self._held[i] = value
        # With k predictors held, hardly any point is much nearer than √k.
        least = max(math.sqrt(len(shown.held)) - 1.3, 0)
        near, far = (self._squares > (least + reach) ** 2 for reach in (_NEAR, _FAR))
        grades: Integers = near.view(np.uint8) + far.view(np.uint8)
        return grades

    def _square(self, i: int, offsets: Floats) -> Floats:
        if self._data.predictors[i].levels or self._spreads is None or not self._spreads[i]:
            return np.where(offsets == 0, 0, _OTHER_LEVEL**2)
        reach = _FURTHEST * self._spreads[i]  # beyond it, the running sum would lose its digits
        squares: Floats = (offsets.clip(-reach, reach) / self._spreads[i]) ** 2
        return squares
