"""A small stand-in for a large objective, whose optimum lies near its own.

Points have two coordinates at most, so a grid sums them up well: those in a cell become one heavy
point at their centre of mass, with each class's share of them as its target. Unlike a sample, that
keeps every lone point, and such points decide a polynomial's far reaches and a rare class.
"""

import math

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.losses import Code
from explorer.model.objective import Objective
from explorer.model.speed.moments import plain_axes

# With fewer multiplications than this in ∇J, making it coarse takes as long as it saves.
_LITTLE_WORK = 200_000
_PER_CELL = 12
_WIDEST = 96
# The grid covers about this many of the points, so that one outlier cannot stretch it.
_GLANCE = 1_000
_BLOCK = 16_000


class CoarseObjective(Objective):
    """J for points that each stand for `weights` (m,) others, `wanted` (rows, m) with y = 1.

    Log loss and cross-entropy are linear in y. So every point is given the first row's class, and
    one constant gradient makes up the difference.
    """

    def __init__(
        self, whole: Objective, features: Floats, weights: Integers, wanted: Integers
    ) -> None:
        targets = np.zeros(wanted.shape, bool)
        targets[0] = True
        super().__init__(
            whole.loss, features, targets, whole.l2, whole.magnitudes, whole.feature_map
        )
        self.penalty = whole.penalty
        self._offset = (targets * weights - wanted) @ features.T / whole.m
        ends = np.cumsum([block.features.shape[1] for block in self.blocks])
        self.weights = np.split(weights / whole.m, ends[:-1])

    def __call__(self, theta: Floats, scores: list[Floats] | None = None) -> tuple[float, Floats]:
        shrink = self.penalty * theta
        gradient = self._offset + shrink
        cost = float(np.vdot(gradient - 0.5 * shrink, theta))
        for i, (features, _, code) in enumerate(self.blocks):
            z = np.matmul(theta, features, out=scores[i] if scores else None)
            costs, errors = self._measure_each(z, code)
            cost += float(costs @ self.weights[i])
            gradient += (errors * self.weights[i]) @ features.T
        return cost, gradient

    def _measure_each(self, z: Floats, code: Code) -> tuple[Floats, Floats]:
        """As `Loss.measure`, but with each point's cost, and from the same exponentials.

        A point costs its score's gap to the best one, less the log of that one's probability.
        """
        if self.loss.coupled:
            gaps = z.max(axis=0) - z[0]
            errors = self.loss.measure(z, code)[1]
            return gaps - np.log(z.max(axis=0)), errors
        gaps = np.maximum(z * code, 0.0)
        errors = self.loss.measure(z, code)[1]
        return (gaps - np.log(np.maximum(z, 1 - z))).sum(axis=0), errors


def coarsen(objective: Objective) -> CoarseObjective | None:
    """None if the objective cannot be made coarse, or is cheap enough as it is."""
    (rows, n), m = objective.shape, objective.m
    features, axes = objective.feature_map, plain_axes(objective)
    if (
        features is None
        or not axes
        or not objective.loss.convex
        or m * rows * (n + 10) < _LITTLE_WORK
    ):
        return None
    coordinates = objective.features[1 : 1 + axes]
    cells, count = _cells(coordinates, side=int(min(_WIDEST, (m / _PER_CELL) ** 0.5) ** (2 / axes)))
    sums = np.array([np.bincount(cells, u, count) for u in coordinates])

    labels = objective.targets[0].view(np.uint8)
    for k in range(1, rows):
        labels = labels + objective.targets[k].view(np.uint8) * np.uint8(k + 1)
    cells *= rows + 1
    cells += labels
    tally = np.bincount(cells, minlength=count * (rows + 1)).reshape(count, -1).T.copy()
    weights = tally.sum(axis=0)
    used = np.flatnonzero(weights)
    if len(used) > m // 2:
        return None
    centres = features.matrix_of_axes(sums.take(used, axis=1) / weights[used])
    return CoarseObjective(objective, centres, weights[used], tally[1:].take(used, axis=1))


def at_zero(objective: Objective) -> tuple[float, Floats]:
    """J and ∇J at θ = 0 for a convex loss, where all classes are equally likely everywhere."""
    rows = objective.shape[0]
    chance = 1 / rows if objective.loss.coupled else 1 / 2
    gradient = np.zeros(objective.shape)
    for features, targets, _ in objective.blocks:
        gradient += (chance - targets) @ features.T
    return -math.log(chance) * (1 if objective.loss.coupled else rows), gradient / objective.m


def _cells(coordinates: Floats, side: int) -> tuple[Integers, int]:
    """Each point's cell, and how many cells there are. A point off the grid has one to itself."""
    axes, m = coordinates.shape
    glance = coordinates[:, :: m // _GLANCE | 1]
    low, high = glance.min(axis=1, keepdims=True), glance.max(axis=1, keepdims=True)
    density = (side - 1) / np.where(high > low, high - low, 1.0)
    cells, count = np.empty(m, np.intp), side**axes
    for start in range(0, m, _BLOCK):
        place = coordinates[:, start : start + _BLOCK] - (low - 0.5 / density)
        place *= density
        off = np.flatnonzero(((place < 0) | (place >= side)).any(axis=0))
        place[:, off] = 0.0
        whole = place.astype(np.int32)
        cells[start : start + _BLOCK] = whole[0] if axes == 1 else whole[0] * side + whole[1]
        cells[start + off] = np.arange(count, count + len(off))
        count += len(off)
    return cells, count
