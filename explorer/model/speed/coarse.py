"""A small stand-in for a large objective, whose optimum lies near its own.

With one or two predictors a grid sums the points up well: those in a cell become one heavy
point at their centre of mass, with each class's share of them as its target. Unlike a sample, that
keeps every lone point, and such points decide a polynomial's far reaches and a rare class.
With more predictors nearly every point would have a cell to itself, so a sample has to do.
"""

import math
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.features import FeatureMap
from explorer.model.objective import Objective
from explorer.model.speed.blocks import BlockedObjective
from explorer.model.speed.moments import plain_axes

# With fewer multiplications than this in ∇J, making it coarse takes as long as it saves.
_LITTLE_WORK = 200_000
_PER_CELL = 12
_WIDEST = 96
# The grid covers about this many of the points, so that one outlier cannot stretch it.
_GLANCE = 1_000
_BLOCK = 16_000
# The least that a sample holds: of each class for each term, in all, and as one point in so many.
_PER_TERM, _FEWEST, _SPARSEST = 12, 1_500, 16
_DENSEST = 4  # a larger share than one point in so many saves nothing
_RUN = 8  # so many neighbours come from memory together


class Coarse(NamedTuple):
    """Its optimum costs about `error` more than the true one."""

    objective: Objective
    error: float


def coarsen(objective: BlockedObjective) -> Coarse | None:
    """None if the objective cannot be made coarse, or is cheap enough as it is."""
    (rows, n), m, features = objective.shape, objective.columns, objective.feature_map
    if not (features and objective.loss.convex):
        return None
    if objective.many_variables:
        return _sampled(objective)
    if m * rows * (n + 10) < _LITTLE_WORK or (axes := plain_axes(objective, features)) is None:
        return None
    return _gridded(objective, features, axes)


def _sampled(objective: Objective) -> Coarse | None:
    """Short runs of points from all over the data, with enough of the rarest class."""
    m, targets = objective.columns, objective.targets
    sizes = [int(np.count_nonzero(row)) for row in targets]
    rarest = max(min(*sizes, m - max(sizes)), 1)
    gap = min(rarest // (_PER_TERM * objective.shape[1]), m // _FEWEST, _SPARSEST)
    if gap < _DENSEST:
        return None
    stretches = np.arange(m // (gap * _RUN))
    # Each run has another place in its stretch, in case the rows repeat in a pattern.
    starts = (stretches * gap + stretches**2 // 3 % gap) * _RUN
    sample = objective.batch((starts[:, None] + np.arange(_RUN)).ravel())
    return Coarse(BlockedObjective(sample, None), math.prod(sample.shape) / sample.columns / 4)


def _gridded(objective: Objective, features: FeatureMap, axes: Floats) -> Coarse | None:
    rows, m = objective.shape[0], objective.columns
    side = int(min(_WIDEST, (m / _PER_CELL) ** 0.5) ** (2 / len(axes)))
    cells, count = _cells(axes, side)
    sums = np.array([np.bincount(cells, objective.weighted(u), count) for u in axes])

    labels = objective.targets[0].view(np.uint8)
    for k in range(1, rows):
        labels = labels + objective.targets[k].view(np.uint8) * np.uint8(k + 1)
    cells *= rows + 1
    cells += labels
    tally = np.bincount(cells, objective.weights, count * (rows + 1)).reshape(count, -1).T.copy()
    weights = tally.sum(axis=0, dtype=float)
    used = np.flatnonzero(weights)
    if len(used) > m // 2:
        return None
    weights = weights[used]
    centres = features.matrix_of_axes(sums.take(used, axis=1) / weights)
    shares = tally[1:].take(used, axis=1) / weights
    small = Objective(
        objective.loss, centres, shares, objective.penalties, weights, objective.magnitudes
    )
    return Coarse(BlockedObjective(small, features), 0.1 / small.total_weight)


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
