"""The sums over the points that a Hessian is made of.

The product of two terms is another term, so X diag(w) Xᵀ holds only the weighted moments
Σᵢ wᵢ u₁ᵃu₂ᵇ up to twice the degree: 231 sums at degree 10, in place of 4,356.
"""

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.features import FeatureMap, exponents, monomials
from explorer.model.objective import Objective, weighted_grams
from explorer.model.terms import Term, terms_up_to

# With fewer multiplications than this in a Hessian, the plain product is as quick.
_LITTLE_WORK = 50_000
# So few products of two features are worked out once, for the whole run.
_FEW_PRODUCTS = 50_000
# A table of monomials up to this size is kept for the whole run.
_TABLE_ENTRIES = 1_000_000
# A larger one is made again each time, in pieces that the processor's cache can hold.
_CACHED = 60_000
_FEWEST_POINTS = 4_000


class Products:
    """X diag(w) Xᵀ as it stands, for any features at all.

    `sums` gives a row of numbers for each row of weights. Entry (i, j) of the matrix is the one
    at `places(terms)[i, j]`, for the features `basis` @ X; no basis means X itself. Here `terms`
    is only their number, because what they are does not matter.
    """

    def __init__(self, objective: Objective) -> None:
        self._blocks = objective.blocks
        self.basis: Floats | None = None
        self.terms: tuple[Term, ...] | int = objective.shape[1]
        self._table: Floats | None = None
        x = objective.features
        if len(x) * x.size <= _FEW_PRODUCTS and len(self._blocks) == 1:
            self._table = (x[:, None] * x).reshape(-1, objective.m).T

    def sums(self, block: int, weights: Floats) -> Floats:
        if self._table is not None:
            sums: Floats = weights.dot(self._table)
            return sums
        features = self._blocks[block].features
        return weighted_grams(features, weights).reshape(len(weights), -1)


class Moments(Products):
    """The same from moments, and so for the plain terms u₁ᵃu₂ᵇ, before they are standardised.

    It reuses its memory, so it serves one thread.
    """

    def __init__(self, objective: Objective, features: FeatureMap) -> None:
        self._blocks = objective.blocks
        self.terms = features.terms
        self.basis = np.diag(features.term_spread)
        self.basis[1:, 0] = features.term_mean[1:]
        self._dimensions = _dimensions(features.terms)
        self._doubled = terms_up_to(2 * features.degree, self._dimensions)
        self._keep = len(self._doubled) * objective.m <= _TABLE_ENTRIES
        self._tables: dict[int, Floats] = {}
        self._scratch = np.empty(0)

    def sums(self, block: int, weights: Floats) -> Floats:
        if block in self._tables:
            kept: Floats = weights.dot(self._tables[block])
            return kept
        axes = self._blocks[block].features[1 : 1 + self._dimensions]
        if self._keep:
            self._tables[block] = monomials(axes, self._doubled).T
            return self.sums(block, weights)
        few = len(weights) * 4 <= sum(self._doubled[-1]) and self._dimensions == 2
        method = self._by_powers if few else self._by_table
        width = max(_CACHED // len(self._doubled), _FEWEST_POINTS)
        sums = method(axes[:, :width], weights[:, :width])
        for start in range(width, axes.shape[1], width):
            sums += method(axes[:, start : start + width], weights[:, start : start + width])
        return sums

    def _by_table(self, axes: Floats, weights: Floats) -> Floats:
        table = self._memory(len(self._doubled), axes.shape[1])
        return weights @ monomials(axes, self._doubled, table).T

    def _by_powers(self, axes: Floats, weights: Floats) -> Floats:
        """Σ (w u₁ᵃ) u₂ᵇ. With few rows of weights, that beats forming every monomial."""
        (rows, m), degree = weights.shape, sum(self._doubled[-1])
        powers = self._memory((degree + 1) * (rows + 1), m).reshape(degree + 1, rows + 1, m)
        powers[0, :rows], powers[0, rows] = weights, 1.0
        for a in range(degree):
            np.multiply(powers[a, :rows], axes[0], out=powers[a + 1, :rows])
            np.multiply(powers[a, rows], axes[1], out=powers[a + 1, rows])
        square = powers[:, :rows].transpose(1, 0, 2) @ powers[:, rows].T
        first, second = exponents(self._doubled)
        return square[:, first, second]

    def _memory(self, rows: int, m: int) -> Floats:
        if len(self._scratch) < rows * m:
            self._scratch = np.empty(rows * (m + 1))
        return self._scratch[: rows * m].reshape(rows, m)


def hessian_sums(objective: Objective, weight_rows: int) -> Products:
    """Moments, where they are both quicker and as exact."""
    features = objective.feature_map
    n, m = objective.features.shape
    if features is None or weight_rows * n * n * m < _LITTLE_WORK or weight_rows * n <= 3:
        return Products(objective)
    # A term that hardly varies about its mean would be lost in the intercept's moments.
    varied = (abs(features.term_mean) < 10 * features.term_spread).all()
    return Moments(objective, features) if varied and plain_axes(objective) else Products(objective)


def plain_axes(objective: Objective) -> int:
    """How many axes the terms are made of, if the features after the intercept are those axes.

    Otherwise, or if any term is constant, 0.
    """
    features = objective.feature_map
    if features is None or np.count_nonzero(features.constant):
        return 0
    axes = _dimensions(features.terms)
    leading = slice(1 + axes)
    plain = features.terms[leading] == terms_up_to(1, axes) and (
        features.term_mean[leading].tolist() == [0] * (1 + axes)
        and features.term_spread[leading].tolist() == [1] * (1 + axes)
    )
    return axes if plain else 0


def places(terms: tuple[Term, ...] | int) -> tuple[Integers, int]:
    """Where the product of each two terms lies among the sums (n, n), and how many those are."""
    if isinstance(terms, int):
        return np.arange(terms * terms).reshape(terms, terms), terms * terms
    dimensions = _dimensions(terms)
    a, b = (powers + powers[:, None] for powers in exponents(terms))
    index = (a + b) * (a + b + 1) // 2 + b if dimensions == 2 else a
    return index, len(terms_up_to(2 * sum(terms[-1]), dimensions))


def _dimensions(terms: tuple[Term, ...]) -> int:
    return 2 if any(b for _, b in terms) else 1
