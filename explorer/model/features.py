"""From points to the terms that the model weighs, and between scaled and data units.

With scaling on, each axis is standardised, the terms are formed, and each term but the
intercept is standardised again:

    u = (x − centre) / spread        feature = (u₁ᵃu₂ᵇ − term_mean) / term_spread

Feature matrices are (n, m): a row for each of n terms, a column for each of m points.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.terms import Term, terms_up_to


class Multiple(NamedTuple):
    """At every training point, u₁ᵃu₂ᵇ of the `term` is `factor` times that of the `other`."""

    term: int
    other: int
    factor: float


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """
    centre, spread          (2,); a missing x₂ has 0 and 1
    term_mean, term_spread  (n,)
    constant                (n,), the terms that are the same at every training point, or that
                            a constant axis makes a multiple of another; they get weight 0
    magnitudes              (n,), each feature's rough size: 1 when scaling is on
    multiples               those `constant` terms that vary, as x₁x₂ does where x₂ is always 3
    """

    terms: tuple[Term, ...]
    centre: Floats
    spread: Floats
    term_mean: Floats
    term_spread: Floats
    constant: Mask
    magnitudes: Floats
    multiples: tuple[Multiple, ...] = ()

    def matrix(self, points: Floats) -> Floats:
        """The features (n, m) of points (m, 1) or (m, 2)."""
        dimensions = points.shape[1]
        axes = np.subtract(points.T, self.centre[:dimensions, None], order="C")
        axes /= self.spread[:dimensions, None]
        return self.matrix_of_axes(axes)

    def matrix_of_axes(self, axes: Floats) -> Floats:
        """The features (n, m) of u, which is (1, m) or (2, m)."""
        features = monomials(axes, self.terms)
        features -= self.term_mean[:, None]
        features /= self.term_spread[:, None]
        return features

    def polynomial(self, theta: Floats) -> Floats:
        """Coefficients C (rows, d + 1, d + 1) with score = Σ C[a, b] u₁ᵃu₂ᵇ."""
        coefficients = np.zeros((len(theta), self.degree + 1, self.degree + 1))
        a, b = exponents(self.terms)
        coefficients[:, a, b] = self._plain_weights(theta)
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
        change = self._to_unscaled if target is self.unscaled else self._written_in(target)
        plain = self._plain_weights(theta)
        weights: Floats = plain.dot(change)
        # A sum that cancels leaves rounding noise where the true weight is 0.
        weights *= abs(weights) >= 1e-14 * abs(plain).dot(abs(change))
        weights[:, 0] += weights.dot(target.term_mean)
        return weights * target.term_spread + 0.0  # adding 0 turns −0 into 0

    def without_multiples(self, theta: Floats) -> Floats:
        """The θ that gives the same scores at the training points, and has no weight on a multiple.

        Training leaves those terms out, so a weight on one would be drawn and yet cost nothing.
        """
        theta = theta.copy()
        for term, other, factor in self.multiples:
            weight = theta[:, term] / self.term_spread[term]
            theta[:, other] += weight * factor * self.term_spread[other]
            theta[:, 0] += weight * (factor * self.term_mean[other] - self.term_mean[term])
            theta[:, term] = 0.0
        return theta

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

    def _written_in(self, target: "FeatureMap") -> Floats:
        """Row i holds this map's u₁ᵃu₂ᵇ of term i, as a sum of the target's."""
        scales = (target.spread / self.spread).tolist()
        shifts = ((target.centre - self.centre) / self.spread).tolist()
        old, new = exponents(self.terms), exponents(target.terms)
        across, up = (_substitution(scales[i], shifts[i], old[i], new[i]) for i in range(2))
        return across * up

    @cached_property
    def _to_unscaled(self) -> Floats:
        return self._written_in(self.unscaled)

    def _plain_weights(self, theta: Floats) -> Floats:
        """The weights of the terms u₁ᵃu₂ᵇ, before those are standardised."""
        weights = theta / self.term_spread
        weights[:, 0] -= weights.dot(self.term_mean)
        return weights


def monomials(axes: Floats, terms: tuple[Term, ...], out: Floats | None = None) -> Floats:
    """u₁ᵃu₂ᵇ (n, m) for each term, from axes (1, m) or (2, m). `out` has room for every term."""
    dimensions, degree = len(axes), max(sum(terms[-1]), 1)
    every = terms_up_to(degree, dimensions)
    rows = np.empty((len(every), axes.shape[1])) if out is None else out
    start, end = 1, 1 + dimensions
    rows[0], rows[start:end] = 1.0, axes
    across, up = axes[0], axes[-1]
    for _ in range(degree - 1):
        # The next degree is this one times u₁, then its last term times u₂.
        width = end - start
        np.multiply(rows[start:end], across, out=rows[end : end + width])
        if dimensions == 2:
            np.multiply(rows[end - 1], up, out=rows[end + width])
        start, end = end, end + width + dimensions - 1
    return rows if terms == every else rows[[every.index(term) for term in terms]]


@lru_cache(maxsize=64)
def exponents(terms: tuple[Term, ...]) -> Integers:
    """The a and the b of each term, (2, n)."""
    return np.array(terms).T


def _substitution(scale: float, shift: float, old: Integers, new: Integers) -> Floats:
    """B with (scale · t + shift)ᵃ = Σₖ B[a, k] tᵏ, for each power a in `old` and k in `new`."""
    rows = [[1.0] + [0.0] * max(new.tolist())]
    for _ in range(max(old.tolist())):
        lower = [0.0, *rows[-1]]
        rows.append([shift * same + scale * lower[k] for k, same in enumerate(rows[-1])])
    return np.array(rows).take(old, axis=0).take(new, axis=1)
