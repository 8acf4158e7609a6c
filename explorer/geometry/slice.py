"""The plane that the canvas shows: two predictors vary, or one, and the others are held.

A point has a value for each of p predictors. A place has one for each axis of the canvas.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.model.predictors import Predictor

_MOST_OVERLAID = 7  # as many as have a colour to themselves


@dataclass(frozen=True)
class Slice:
    """
    axes      the predictors that run across and up. A category goes up, beside a number
    held      pairs each other predictor with its value
    overlaid  the levels of that category share one scale of probability, each with its own curve
    """

    axes: tuple[int, ...]
    held: tuple[tuple[int, float], ...] = ()
    predictors: tuple[Predictor, ...] = ()
    overlaid: bool = False

    @classmethod
    def through(
        cls, points: Floats, axes: tuple[int, ...] = (0, 1), predictors: Sequence[Predictor] = ()
    ) -> "Slice":
        """Holds each other predictor at its median over the points, or its commonest level."""
        return cls((), (), tuple(predictors)).turned(axes[: points.shape[1]], points)

    def turned(self, axes: tuple[int, ...], points: Floats) -> "Slice":
        """With other axes. What is held already keeps its value."""
        categories = {i for i, each in enumerate(self.predictors) if each.levels}
        values = dict(self.held)
        held = tuple(
            (i, values[i] if i in values else _typical(x, i in categories))
            for i, x in enumerate(points.T)
            if i not in axes
        )
        return Slice(tuple(sorted(axes, key=categories.__contains__)), held, self.predictors)

    def holding(self, values: Mapping[int, float]) -> "Slice":
        """Values for predictors on the axes are ignored."""
        return replace(self, held=tuple((i, values.get(i, value)) for i, value in self.held))

    @cached_property
    def levels(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Those of the axis across and of the one up. A number has none."""
        across, up, *_ = *(self.predictors[i].levels for i in self.axes if self.predictors), (), ()
        return across, up

    @property
    def has_categories(self) -> bool:
        return any(self.levels)

    @property
    def by_level(self) -> bool:
        """Whether it has a number across, and a category up."""
        return bool(self.levels[1] and not self.levels[0])

    @property
    def can_overlay(self) -> bool:
        return self.by_level and len(self.levels[1]) <= _MOST_OVERLAID

    @property
    def has_curves(self) -> bool:
        return len(self.axes) == 1 or self.by_level

    @property
    def shows_probability(self) -> bool:
        """Whether height on the canvas is a probability."""
        return len(self.axes) == 1 or self.overlaid

    def snapped(self, points: Floats) -> Floats:
        """The points, with each category at its nearest level."""
        points = points.copy()
        for i, each in enumerate(self.predictors):
            if each.levels:
                points[:, i] = each.level_at(points[:, i]) + 0.0
        return points

    def points_at(self, places: Floats) -> Floats:
        """The points (m, p) at places (m, 2). With one axis, a place's height is ignored."""
        points = np.empty((len(places), len(self.axes) + len(self.held)))
        for i, values in (*self.held, *zip(self.axes, places.T, strict=False)):
            points[:, i] = values
        return points


def _typical(values: Floats, category: bool) -> float:
    if not len(values):
        return 0.0
    if category:
        return float(np.bincount(values.astype(int)).argmax())
    # The median. `np.median` partitions at several places, which takes three times as long.
    middle = len(values) // 2
    parted = np.partition(values, middle)
    return float(
        parted[middle] if len(values) % 2 else (parted[:middle].max() + parted[middle]) / 2
    )


@dataclass(frozen=True)
class SlicedModel:
    """A hypothesis on a slice, where each score is a polynomial in the two axes alone.

    An axis has a basis: [1, u, u², …] for a number, and 1 and the indicators for a category.
    """

    hypothesis: Hypothesis
    slice: Slice

    @cached_property
    def polynomial(self) -> Floats:
        """C, with score = Σ C[row, a, b] · (entry a of one basis) · (entry b of the other)."""
        features = self.hypothesis.features
        weights = features.plain_weights(self.hypothesis.theta)
        if self.slice.held:
            point = self.slice.points_at(np.zeros((1, 2)))
            u = (features.coding.encode(point)[:, 0] - features.centre) / features.spread
            held = [each.predictor not in self.slice.axes for each in features.coding.variables]
            weights *= np.prod(u[held, None] ** features.powers[held], axis=0)
        a, b, *_ = *map(self._entries, self.slice.axes), np.zeros(len(features.terms), int)
        coefficients = np.zeros((len(weights), a.max() + 1, b.max() + 1))
        np.add.at(coefficients.T, (b, a), weights.T)
        return coefficients

    def scores(self, places: Floats) -> Floats:
        """Scores (rows, m) at places (m, 2)."""
        with np.errstate(all="ignore"):
            across, up = self._bases(*places.T)
            scores: Floats = np.vecdot(across @ self.polynomial, up)
        return scores

    def grid_scores(self, x: Floats, y: Floats, largest: float = 1e200) -> Floats:
        """Scores (rows, len(y), len(x)). Any that pass `largest` are squeezed, in their order."""
        with np.errstate(all="ignore"):
            across, up = self._bases(x, y)
            scores: Floats = up @ self.polynomial.transpose(0, 2, 1) @ across.T
        rim = np.concatenate([scores[:, [0, -1]].ravel(), scores[:, :, [0, -1]].ravel()])
        if not abs(rim).max() < largest:
            scores = np.nan_to_num(scores, posinf=1e300, neginf=-1e300)
            scores = np.arcsinh(scores / (largest / 1e3)) * (largest / 1e3)
        return scores

    def _entries(self, axis: int) -> Integers:
        """Which entry of that predictor's basis each term holds."""
        features = self.hypothesis.features
        powers = features.powers[features.coding.variables_of(axis)]
        entries: Integers = np.arange(1, len(powers) + 1) @ powers
        return entries

    def _bases(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        axes, (_, width, height) = self.slice.axes, self.polynomial.shape
        up = self._basis(y, axes[1], height) if len(axes) == 2 else np.ones((len(y), 1))
        return self._basis(x, axes[0], width), up

    def _basis(self, x: Floats, axis: int, size: int) -> Floats:
        """Its first `size` entries at each x, (len(x), size)."""
        features = self.hypothesis.features
        own = features.coding.variables_of(axis)
        u = (features.coding.encode_one(axis, x).T - features.centre[own]) / features.spread[own]
        if features.coding.predictors[axis].levels:
            return np.column_stack([np.ones(len(x)), u])[:, :size]
        return np.vander(u[:, 0], size, increasing=True)
