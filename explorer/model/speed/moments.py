"""A cheaper Hessian, for polynomial terms of one or two predictors.

The product of two terms is another term, so X diag(c) Xᵀ holds only the weighted moments
Σᵢ cᵢ u₁ᵃu₂ᵇ up to twice the degree: 231 sums at degree 10, in place of 4,356.
"""

import math
from functools import lru_cache

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.features import FeatureMap, exponents, monomials
from explorer.model.objective import Objective
from explorer.model.terms import terms_up_to

# A table of monomials up to this size is kept for the next step. A larger one is made again each
# time, in pieces that the cache can hold.
_KEPT_ENTRIES, _PIECE_ENTRIES = 1_000_000, 100_000
_FEWEST_POINTS, _LITTLE_WORK = 2_000, 150_000


class Moments:
    def __init__(self, axes: Floats, features: FeatureMap) -> None:
        self.axes = axes
        self.doubled = terms_up_to(2 * features.degree, len(axes))
        a, b = (powers + powers[:, None] for powers in exponents(features.terms, 2))
        self._places = (a + b) * (a + b + 1) // 2 + b if len(axes) == 2 else a
        self._standardise = np.diag(1 / features.term_spread)
        self._standardise[1:, 0] = -(features.term_mean / features.term_spread)[1:]

    def sums(self, columns: slice, curvatures: Floats) -> Floats:
        """The moments of those points, for each row of their curvatures."""
        if len(self.doubled) * self.axes.shape[1] <= _KEPT_ENTRIES:
            return curvatures @ _table(self)[:, columns].T
        axes = self.axes[:, columns]
        width = max(_PIECE_ENTRIES // len(self.doubled), _FEWEST_POINTS)
        pieces = (slice(start, start + width) for start in range(0, axes.shape[1], width))
        sums: Floats = np.sum(
            [curvatures[:, p] @ monomials(axes[:, p], self.doubled).T for p in pieces], axis=0
        )
        return sums

    def grams(self, sums: Floats) -> Floats:
        """X diag(c) Xᵀ for each row of moments."""
        plain: Floats = sums.take(self._places, axis=1)
        return self._standardise @ plain @ self._standardise.T


def moments_for(objective: Objective, features: FeatureMap | None) -> Moments | None:
    """None where they would be slower than the plain product, or less exact."""
    little = objective.columns * math.prod(objective.shape) ** 2 < _LITTLE_WORK
    if little or features is None or (axes := plain_axes(objective, features)) is None:
        return None
    # A term that hardly varies about its mean would be lost in the intercept's moments.
    varied = (abs(features.term_mean) < 10 * features.term_spread).all()
    return Moments(axes, features) if varied else None


def plain_axes(objective: Objective, features: FeatureMap) -> Floats | None:
    """u (1, m) or (2, m), if those are the features after the intercept and no term is constant."""
    if len(features.centre) > 2:
        return None
    dimensions = 2 if any(b for _, b in features.terms) else 1
    leading = slice(1 + dimensions)
    plain = (
        features.terms[leading] == terms_up_to(1, dimensions)
        and features.term_mean[leading].tolist() == [0] * (1 + dimensions)
        and features.term_spread[leading].tolist() == [1] * (1 + dimensions)
        and not features.constant.any()
    )
    return objective.features[1 : 1 + dimensions] if plain else None


@lru_cache(maxsize=2)  # not on each problem, as a diagnosis keeps dozens of those
def _table(moments: Moments) -> Floats:
    return monomials(moments.axes, moments.doubled)
