"""The plane that the canvas shows: two predictors vary, or one, and the others are held.

A point has a value for each of p predictors. A place has one for each axis of the canvas.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis


@dataclass(frozen=True)
class Slice:
    """`axes` are the predictors that run across and up. `held` pairs each other with its value."""

    axes: tuple[int, ...]
    held: tuple[tuple[int, float], ...] = ()

    @classmethod
    def through(cls, points: Floats, axes: tuple[int, ...] = (0, 1)) -> "Slice":
        """Holds each other predictor at its median over the points (m, p)."""
        axes = axes[: points.shape[1]]
        others = [(i, x) for i, x in enumerate(points.T) if i not in axes]
        return cls(axes, tuple((i, float(np.median(x)) if len(x) else 0.0) for i, x in others))

    def points_at(self, places: Floats) -> Floats:
        """The points (m, p) at places (m, 2). With one axis, a place's height is ignored."""
        points = np.empty((len(places), len(self.axes) + len(self.held)))
        for i, values in (*self.held, *zip(self.axes, places.T, strict=False)):
            points[:, i] = values
        return points


@dataclass(frozen=True)
class SlicedModel:
    """A hypothesis on a slice, where each score is a polynomial in the two axes alone."""

    hypothesis: Hypothesis
    slice: Slice

    @cached_property
    def polynomial(self) -> Floats:
        """C (rows, d + 1, d + 1) with score = Σ C[a, b] uᵃvᵇ, for the standardised axes u and v."""
        features, axes = self.hypothesis.features, self.slice.axes
        weights = features.plain_weights(self.hypothesis.theta)
        for i, value in self.slice.held:
            weights *= self._standardised(value, i) ** features.powers[i]
        a, b = features.powers[axes[0]], features.powers[axes[1]] if len(axes) == 2 else 0
        coefficients = np.zeros((len(weights), features.degree + 1, features.degree + 1))
        np.add.at(coefficients.T, (b, a), weights.T)
        return coefficients

    def grid_scores(self, x: Floats, y: Floats, largest: float = 1e200) -> Floats:
        """Scores (rows, len(y), len(x)), as V(v) · Cᵀ · V(u)ᵀ with V(u) = [1, u, u², …].

        Any that pass `largest` are squeezed, in their order.
        """
        features, axes = self.hypothesis.features, self.slice.axes
        with np.errstate(all="ignore"):
            u = self._standardised(x, axes[0])
            v = self._standardised(y, axes[1]) if len(axes) == 2 else y
            across, up = (np.vander(t, features.degree + 1, increasing=True) for t in (u, v))
            scores: Floats = up @ self.polynomial.transpose(0, 2, 1) @ across.T
        rim = np.concatenate([scores[:, [0, -1]].ravel(), scores[:, :, [0, -1]].ravel()])
        if not abs(rim).max() < largest:
            scores = np.nan_to_num(scores, posinf=1e300, neginf=-1e300)
            scores = np.arcsinh(scores / (largest / 1e3)) * (largest / 1e3)
        return scores

    def _standardised(self, x: Floats | float, axis: int) -> Floats:
        features = self.hypothesis.features
        return np.asarray((x - features.centre[axis]) / features.spread[axis])
