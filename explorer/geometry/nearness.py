"""How far each point is from the slice, in standard deviations of the held predictors."""

import math

import numpy as np

from explorer.document.dataset import Dataset
from explorer.geometry.slice import Slice
from explorer.model.arrays import Floats, Integers

OPACITIES = (1.0, 0.45, 0.16)
"""Of near points, of those further off, and of far ones."""

_NEAR, _FAR = 0.5, 1.2
_OTHER_LEVEL, _FURTHEST = 2.0, 100.0  # with no limit, a running sum would lose its digits
_BLOCK = 1024  # so many rows stay in the cache


class Nearness:
    """For one data set. Moving one slider reads only that predictor."""

    def __init__(self, data: Dataset) -> None:
        self._points = points = data.points
        spreads = points[:: len(data) // 2000 + 1].std(axis=0) if len(data) else 0.0
        levels = np.array([bool(each.levels) for each in data.predictors]) | (spreads < 1e-300)
        # Each predictor's distance is cut off at its reach. Any other level lies past that.
        self._units = np.where(levels, 1e300, 1 / np.where(levels, 1, spreads))
        self._reaches = np.where(levels, _OTHER_LEVEL, _FURTHEST)
        self._held: dict[int, float] = {}
        self._squares = np.zeros(len(data))
        self._columns: dict[int, Floats] = {}

    def grades(self, shown: Slice) -> Integers:
        """Each point's index in `OPACITIES`."""
        before, self._held = self._held, dict(shown.held)
        moved = [i for i, _ in self._held.items() - before.items()]
        if before.keys() != self._held.keys() or len(moved) > 1:
            middle = shown.points_at(np.zeros((1, 2)))[0]
            is_held = np.isin(np.arange(len(middle)), list(self._held)).astype(float)
            for start in range(0, len(self._points), _BLOCK):
                rows = slice(start, start + _BLOCK)
                self._squares[rows] = self._squared(self._points[rows] - middle) @ is_held
        elif moved:
            (i,) = moved
            if i not in self._columns:  # a copy is read several times as fast
                self._columns = {i: self._points[:, i].copy()}
            self._squares += self._squared(self._columns[i] - self._held[i], i)
            self._squares -= self._squared(self._columns[i] - before[i], i)
        # With k predictors held, hardly any point is much nearer than √k.
        least = max(math.sqrt(len(shown.held)) - 1.3, 0)
        near, far = (self._squares > (least + reach) ** 2 for reach in (_NEAR, _FAR))
        grades: Integers = near.view(np.uint8) + far.view(np.uint8)
        return grades

    @np.errstate(over="ignore")
    def _squared(self, offsets: Floats, predictors: int | slice = slice(None)) -> Floats:
        """Each of the offsets, which are overwritten, as a squared distance."""
        offsets *= self._units[predictors]
        offsets *= offsets
        np.minimum(offsets, self._reaches[predictors] ** 2, out=offsets)
        return offsets
