"""From points to the terms that the model weighs, and between scaled and data units.

With scaling on, each of p axes is standardised, the terms are formed, and each term but the
intercept is standardised again:

    u = (x − centre) / spread        feature = (u₁ᵃu₂ᵇ… − term_mean) / term_spread

Feature matrices are (n, m): a row for each of n terms, a column for each of m points.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.terms import Term, terms_up_to


class Multiple(NamedTuple):
    """At every training point, u₁ᵃu₂ᵇ… of the `term` is `factor` times that of the `other`."""

    term: int
    other: int
    factor: float


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """
    centre, spread          (p,)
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
        """The features (n, m) of points (m, p)."""
        axes = np.subtract(points.T, self.centre[:, None], order="C")
        axes /= self.spread[:, None]
        return self.matrix_of_axes(axes)

    def matrix_of_axes(self, axes: Floats) -> Floats:
        """The features (n, m) of u, which is (p, m)."""
        features = monomials(axes, self.terms)
        features -= self.term_mean[:, None]
        features /= self.term_spread[:, None]
        return features

    def plain_weights(self, theta: Floats) -> Floats:
        """The weights of the terms u₁ᵃu₂ᵇ…, before those are standardised."""
        weights = theta / self.term_spread
        weights[:, 0] -= weights.dot(self.term_mean)
        return weights

    def includes(self, other: "FeatureMap") -> bool:
        """Whether it has the other's predictors and all its terms."""
        return len(self.centre) == len(other.centre) and set(other.terms) <= set(self.terms)

    def convert(self, theta: Floats, target: "FeatureMap") -> Floats:
        """The θ that gives the same scores with `target`, which must include this map."""
        scales = (target.spread / self.spread).tolist()
        shifts = ((target.centre - self.centre) / self.spread).tolist()
        # Row i holds this map's u₁ᵃu₂ᵇ… of term i, as a sum of the target's.
        change = reduce(np.multiply, map(_substitution, scales, shifts, self.powers, target.powers))
        plain = self.plain_weights(theta)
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
        p, n = self.powers.shape
        return FeatureMap(
            self.terms, np.zeros(p), np.ones(p), np.zeros(n), np.ones(n), self.constant, np.ones(n)
        )

    @property
    def degree(self) -> int:
        return sum(self.terms[-1])

    @cached_property
    def powers(self) -> Integers:
        return exponents(self.terms, len(self.centre))


def monomials(axes: Floats, terms: tuple[Term, ...], out: Floats | None = None) -> Floats:
    """u₁ᵃu₂ᵇ… (n, m) for each term, from axes (p, m). `out` has room for every term."""
    p, degree = len(axes), max(sum(terms[-1]), 1)
    every = terms_up_to(degree, p)
    rows = np.empty((len(every), axes.shape[1])) if out is None else out
    rows[0], rows[1 : 1 + p] = 1.0, axes
    # Each uᵢ multiplies those terms of the degree below that hold no earlier axis.
    starts, end, u = list(range(1, 1 + p)), 1 + p, axes[:, None]
    for _ in range(degree - 1):
        below = end
        for i, start in enumerate(starts):
            starts[i], end = end, end + below - start
            np.multiply(rows[start:below], u[i], out=rows[starts[i] : end])
    return rows if terms == every else rows[[every.index(term) for term in terms]]


@lru_cache(maxsize=64)
def exponents(terms: tuple[Term, ...], p: int) -> Integers:
    """The power of each axis in each term, (p, n)."""
    return np.array([(term + (0,) * p)[:p] for term in terms]).T


def _substitution(scale: float, shift: float, old: Integers, new: Integers) -> Floats:
    """B with (scale · t + shift)ᵃ = Σₖ B[a, k] tᵏ, for each power a in `old` and k in `new`."""
    rows = [[1.0] + [0.0] * max(new.tolist())]
    for _ in range(max(old.tolist())):
        lower = [0.0, *rows[-1]]
        rows.append([shift * same + scale * lower[k] for k, same in enumerate(rows[-1])])
    return np.array(rows).take(old, axis=0).take(new, axis=1)
