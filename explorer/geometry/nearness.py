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
_BLOCK = 1024  # so many rows stay in the cache


class Nearness:
    """For one data set. Moving one slider reads only that predictor."""

    def __init__(self, data: Dataset) -> None:
        self._points = points = data.points
        spreads = points[:: len(data) // 2000 + 1].std(axis=0) if len(data) else 0.0
        self._spreads = np.where([bool(each.levels) for each in data.predictors], 0, spreads)
        self._held: dict[int, float] = {}
        self._squares = np.zeros(len(data))
        self._columns: dict[int, Floats] = {}

    def grades(self, shown: Slice) -> Integers:
        """Each point's index in `OPACITIES`."""
        before, self._held = self._held, dict(shown.held)
        moved = [i for i, _ in self._held.items() - before.items()]
        if before.keys() != self._held.keys() or len(moved) > 1:
            held, values = list(self._held), np.array([*self._held.values()])
            for start in range(0, len(self._points), _BLOCK):
                block = self._points[start : start + _BLOCK].take(held, axis=1)
                self._squares[start : start + _BLOCK] = self._squared(held, block - values)
        elif moved:
            (i,) = moved
            if i not in self._columns:  # a copy is read several times as fast
                self._columns = {i: self._points[:, moved]}
            self._squares += self._squared(moved, self._columns[i] - self._held[i])
            self._squares -= self._squared(moved, self._columns[i] - before[i])
        # With k predictors held, hardly any point is much nearer than √k.
        least = max(math.sqrt(len(shown.held)) - 1.3, 0)
        near, far = (self._squares > (least + reach) ** 2 for reach in (_NEAR, _FAR))
        grades: Integers = near.view(np.uint8) + far.view(np.uint8)
        return grades

    @np.errstate(over="ignore")
    def _squared(self, held: list[int], offsets: Floats) -> Floats:
        """The distances, from offsets (m, len(held)), which are overwritten."""
        spreads = self._spreads[held]
        levels = spreads == 0
        offsets[:, levels] = _OTHER_LEVEL * (offsets[:, levels] != 0)
        offsets /= np.where(levels, 1, spreads)
        offsets.clip(-_FURTHEST, _FURTHEST, out=offsets)  # or a running sum would lose its digits
        squares: Floats = np.einsum("ij,ij->i", offsets, offsets)
        return squares
