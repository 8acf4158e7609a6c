"""From points to the terms that the model weighs, and between scaled and data units.

With scaling on, each of q variables is standardised, the terms are formed, and each term but the
intercept is standardised again:

    u = (x − centre) / spread        feature = (u₁ᵃu₂ᵇ… − term_mean) / term_spread

Feature matrices are (n, m): a row for each of n terms, a column for each of m points.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import comb, prod
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.predictors import Coding
from explorer.model.terms import Term, lowered, term_of, term_order, terms_up_to


class Multiple(NamedTuple):
    """At every training point, u₁ᵃu₂ᵇ… of the `term` is `factor` times that of the `other`."""

    term: int
    other: int
    factor: float


@dataclass(frozen=True, eq=False)
class FeatureMap:
    """
    centre, spread          (q,)
    term_mean, term_spread  (n,)
    constant                (n,), the terms that are the same at every training point, or that
                            a constant axis makes a multiple of another; they get weight 0
    magnitudes              (n,), each feature's rough size: 1 when scaling is on
    multiples               those `constant` terms that vary, as x₁x₂ does where x₂ is always 3
    """

    coding: Coding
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
        axes = np.subtract(self.coding.encode(points), self.centre[:, None], order="C")
        axes /= self.spread[:, None]
        return self.matrix_of_axes(axes)

    def matrix_of_axes(self, axes: Floats) -> Floats:
        """The features (n, m) of u, which is (q, m)."""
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
        """Whether it has the other's variables and all its terms."""
        return self.coding.variables == other.coding.variables and set(other.terms) <= set(
            self.terms
        )

    def convert(self, theta: Floats, target: "FeatureMap") -> Floats:
        """The θ that gives the same scores with `target`, which must include this map."""
        scales, shifts = target.spread / self.spread, (target.centre - self.centre) / self.spread
        # Row i holds this map's u₁ᵃu₂ᵇ… of term i, as a sum of the target's.
        change = np.zeros((len(self.terms), len(target.terms)))
        places, binomials, factors = _expansion(self.terms, target.terms, len(scales))
        change.flat[places] = binomials * np.concatenate([scales, shifts, [1.0]])[factors].prod(1)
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
        q, n = len(self.centre), len(self.terms)
        plain = np.zeros(q), np.ones(q), np.zeros(n), np.ones(n)
        return FeatureMap(self.coding, self.terms, *plain, self.constant, np.ones(n))

    @property
    def degree(self) -> int:
        return sum(self.terms[-1])

    @cached_property
    def powers(self) -> Integers:
        return exponents(self.terms, len(self.centre))


def monomials(axes: Floats, terms: tuple[Term, ...], out: Floats | None = None) -> Floats:
    """u₁ᵃu₂ᵇ… (n, m) for each term, from axes (q, m). `out` has a row for each `needed` term."""
    needed, steps = recipe(terms, len(axes))
    rows = np.empty((len(needed), axes.shape[1])) if out is None else out
    rows[0], rows[1 : 1 + len(axes)] = 1.0, axes
    for axis, lower, made, count in steps:
        np.multiply(rows[lower : lower + count], axes[axis], out=rows[made : made + count])
    return rows if terms == needed else rows[[needed.index(term) for term in terms]]


@lru_cache(maxsize=64)
def recipe(terms: tuple[Term, ...], q: int) -> tuple[tuple[Term, ...], list[list[int]]]:
    """Each term is its first axis times a lower term.

    It gives the terms that are needed on the way, and steps that each make a run of them:
    [the axis, the first lower term, the first term made, how many].
    """
    sources: dict[Term, tuple[int, Term]] = {}
    for term in terms:
        while sum(term) > 1 and term not in sources:
            axis = next(i for i, power in enumerate(term) if power)
            sources[term] = axis, lowered(term, axis)
            term = sources[term][1]
    needed = (*terms_up_to(1, q), *sorted(sources, key=term_order))
    steps: list[list[int]] = []
    for made, term in enumerate(needed[1 + q :], 1 + q):
        axis, lower = sources[term][0], needed.index(sources[term][1])
        last = steps[-1] if steps else None
        if last and (last[0], last[1] + last[3]) == (axis, lower) and lower < last[2]:
            last[3] += 1
        else:
            steps.append([axis, lower, made, 1])
    return needed, steps


@lru_cache(maxsize=64)
def exponents(terms: tuple[Term, ...], p: int) -> Integers:
    """The power of each axis in each term, (p, n)."""
    return np.array([(term + (0,) * p)[:p] for term in terms]).T


@lru_cache(maxsize=64)
def _expansion(
    old: tuple[Term, ...], new: tuple[Term, ...], q: int
) -> tuple[Integers, Floats, Integers]:
    """With u = scale · t + shift, uᵃ = Σₖ C(a, k) scaleᵏ shiftᵃ⁻ᵏ tᵏ, on each axis of an old term.

    For each new term that this gives, it lists the place in an (old, new) matrix, the product of
    the C(a, k), and the other factors as indices into [scales…, shifts…, 1].
    """
    columns, degree = {term: j for j, term in enumerate(new)}, max(sum(old[-1]), 1)
    found = []
    for i, term in enumerate(old):
        for kept in product(*(range(power + 1) for power in term)):
            if (j := columns.get(term_of(kept))) is not None:
                factors = [2 * q] * (degree - sum(term))
                for axis, (a, k) in enumerate(zip(term, kept, strict=True)):
                    factors += [axis] * k + [q + axis] * (a - k)
                found.append((i * len(new) + j, float(prod(map(comb, term, kept))), factors))
    places, binomials, indices = map(np.array, zip(*found, strict=True))
    return places, binomials, indices
