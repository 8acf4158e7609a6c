"""From points to the terms that the model weighs, and between scaled and data units.

With scaling on, each axis is standardised, the terms are formed, and each term but the
intercept is standardised again:

    u = (x − centre) / spread        feature = (u₁ᵃu₂ᵇ − term_mean) / term_spread

Feature matrices are (n, m): a row for each of n terms, a column for each of m points.
"""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np

from explorer.model.arrays import Floats, Mask
from explorer.model.limits import Refusal
from explorer.model.terms import Term, can_centre, terms_up_to

# No term may need more decimal digits of exponent than this, so that its square is a number.
_EXPONENT_LIMIT = 140


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """
    centre, spread          (2,); a missing x₂ has 0 and 1
    term_mean, term_spread  (n,)
    constant                (n,), the terms that are the same at every training point
    magnitudes              (n,), each feature's rough size: 1 when scaling is on
    """

    terms: tuple[Term, ...]
    centre: Floats
    spread: Floats
    term_mean: Floats
    term_spread: Floats
    constant: Mask
    magnitudes: Floats

    def matrix(self, points: Floats) -> Floats:
        """The features (n, m) of points (m, 1) or (m, 2)."""
        features = monomials(_standard_axes(points, self.centre, self.spread), self.terms)
        features -= self.term_mean[:, None]
        features /= self.term_spread[:, None]
        return features

    def polynomial(self, theta: Floats) -> Floats:
        """Coefficients C (rows, d + 1, d + 1) with score = Σ C[a, b] u₁ᵃu₂ᵇ."""
        weights = theta / self.term_spread
        weights[:, 0] -= weights @ self.term_mean
        coefficients = np.zeros((len(theta), self.degree + 1, self.degree + 1))
        a, b = np.transpose(self.terms)
        coefficients[:, a, b] = weights
        return coefficients

    def grid_scores(self, theta: Floats, x1: Floats, x2: Floats) -> Floats:
        """Scores (rows, len(x2), len(x1)) on a grid, as V(u₂) · Cᵀ · V(u₁)ᵀ."""
        across, up = (
            np.vander((x - self.centre[i]) / self.spread[i], self.degree + 1, increasing=True)
            for i, x in enumerate((x1, x2))
        )
        scores: Floats = up @ self.polynomial(theta).transpose(0, 2, 1) @ across.T
        return scores

    def convert(self, theta: Floats, target: "FeatureMap") -> Floats:
        """The θ that gives the same scores with `target`, whose terms must include these."""
        size = max(self.degree, target.degree) + 1
        first, second = (
            _substitution(
                target.spread[i] / self.spread[i],
                (target.centre[i] - self.centre[i]) / self.spread[i],
                max(term[i] for term in self.terms),
                (self.degree + 1, size),
            )
            for i in range(2)
        )
        a, b = np.transpose(target.terms)
        coefficients = self.polynomial(theta)
        weights: Floats = (first.T @ coefficients @ second)[:, a, b]
        # A sum that cancels leaves rounding noise where the true weight is 0.
        summed = (abs(first.T) @ abs(coefficients) @ abs(second))[:, a, b]
        weights[abs(weights) < 1e-14 * summed] = 0.0
        weights[:, 0] += weights @ target.term_mean
        return weights * target.term_spread + 0.0  # adding 0 turns −0 into 0

    def to_data_units(self, theta: Floats) -> Floats:
        return self.convert(theta, self.unscaled)

    def from_data_units(self, theta: Floats) -> Floats:
        return self.unscaled.convert(theta, self)

    @cached_property
    def unscaled(self) -> "FeatureMap":
        """The same terms, formed from the data as it stands."""
        n = len(self.terms)
        return FeatureMap(
            self.terms, np.zeros(2), np.ones(2), np.zeros(n), np.ones(n), self.constant, np.ones(n)
        )

    @property
    def degree(self) -> int:
        return sum(self.terms[-1])


def learn_features(
    points: Floats, terms: tuple[Term, ...], scaling: bool, one_unit: bool
) -> tuple[FeatureMap, Floats]:
    """The feature map that suits these training points, and their feature matrix.

    On axes with `one_unit` a distance means the same in both directions, so they share one
    spread, and x₁ and x₂ are not standardised again.
    """
    centre, spread, size = _learn_axes(points, terms, scaling, one_unit)
    features = monomials(_standard_axes(points, centre, spread), terms)
    term_mean = features.mean(axis=1)
    term_spread = np.array([row.std() for row in features])
    constant = term_spread <= abs(term_mean) * (1e-9 if scaling else 1e-15)
    constant[0] = False

    degrees = np.sum(terms, axis=1)
    standardised = (degrees > int(one_unit)) & scaling
    term_mean[~(standardised | constant)] = 0.0
    term_spread[~standardised | constant] = 1.0
    features -= term_mean[:, None]
    features /= term_spread[:, None]
    features[constant] = 0.0  # so that their weights never move from 0
    magnitudes = np.ones(len(terms)) if scaling else np.prod(size ** np.array(terms), axis=1)
    return FeatureMap(terms, centre, spread, term_mean, term_spread, constant, magnitudes), features


def monomials(axes: Floats, terms: tuple[Term, ...]) -> Floats:
    """u₁ᵃu₂ᵇ (n, m) for each term, from axes (1, m) or (2, m)."""
    dimensions, degree = len(axes), sum(terms[-1])
    every = terms_up_to(degree, dimensions)
    rows = np.empty((len(every), axes.shape[1]))
    rows[0] = 1.0
    start, end = 0, 1
    for _ in range(degree):
        # The next degree is this one times u₁, then its last term times u₂.
        width = end - start
        np.multiply(rows[start:end], axes[0], out=rows[end : end + width])
        if dimensions == 2:
            np.multiply(rows[end - 1], axes[1], out=rows[end + width])
        start, end = end, end + width + dimensions - 1
    return rows if terms == every else rows[[every.index(term) for term in terms]]


def _learn_axes(
    points: Floats, terms: tuple[Term, ...], scaling: bool, one_unit: bool
) -> tuple[Floats, Floats, Floats]:
    """Each axis's centre and spread, and its root-mean-square size in the data's units."""
    mean, deviation = np.zeros(2), np.zeros(2)
    for i, x in enumerate(np.ascontiguousarray(points.T)):
        low, high = x.min(), x.max()
        if high - low <= 1e-15 * max(-low, high):
            mean[i] = x[0]
        else:
            mean[i] = x.mean()
            deviation[i] = ((x - mean[i]) / (high - low)).std() * (high - low)
    size = np.hypot(mean, deviation)
    if one_unit and points.shape[1] == 2:
        deviation[:], size[:] = np.hypot(*deviation) / 2**0.5, np.hypot(*size) / 2**0.5
    size[size == 0] = 1.0
    deviation = np.where(deviation > 0, deviation, size)

    exponents = abs(np.log10(size)) + np.log10(size / deviation) * scaling
    if (np.array(terms) @ exponents).max() > _EXPONENT_LIMIT:
        raise Refusal(
            f"At degree {sum(terms[-1])} the terms of values like these leave the range of "
            "numbers. Lower the degree, or change the data's units."
        )
    if not scaling:
        return np.zeros(2), np.ones(2), size
    return mean * [can_centre(terms, 0), can_centre(terms, 1)], deviation, size


def _standard_axes(points: Floats, centre: Floats, spread: Floats) -> Floats:
    dimensions = points.shape[1]
    axes: Floats = np.subtract(points.T, centre[:dimensions, None], order="C")
    axes /= spread[:dimensions, None]
    return axes


def _substitution(scale: float, shift: float, highest: int, shape: tuple[int, int]) -> Floats:
    """B with (scale · t + shift)ᵃ = Σₖ B[a, k] tᵏ, for each power a up to `highest`."""
    matrix = np.zeros(shape)
    for a in range(highest + 1):
        for k in range(a + 1):
            matrix[a, k] = comb(a, k) * scale**k * shift ** (a - k)
    return matrix
