"""What one point costs, as a function of its scores z.

Scores are (rows, m): one row in binary mode, else a row for each class. Targets y have the same
shape, and are True where the point belongs to the row's class. Every cost is computed from z,
never from a rounded probability, so it is finite and right for any finite θ.
"""

from abc import ABC, abstractmethod
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.speed.reductions import MAX_EXPONENT, ONE, largest, sum_of_logs

Code = NDArray[Any]
"""Targets in the form that suits a loss, worked out once for all the steps of a run."""


def sigmoid(z: Floats) -> Floats:
    """g(z) = 1 / (1 + e⁻ᶻ), written so that the exponential cannot overflow."""
    small = np.exp(-abs(z))
    return np.where(z >= 0, 1.0, small) / (1.0 + small)


def softmax(z: Floats) -> Floats:
    """pₖ = exp(zₖ) / Σⱼ exp(zⱼ), down the first axis."""
    p: Floats = z - z.max(axis=0)
    np.exp(p, out=p)
    p /= p.sum(axis=0)
    return p


class Loss(ABC):
    """`curvature_bound` is the c in L = c · λmax(XᵀX/m) + λ/m. `coupled` rows compete."""

    curvature_bound: float
    coupled: bool
    convex = True

    @abstractmethod
    def costs(self, z: Floats, y: Mask) -> Floats:
        """The cost of each point, (m,)."""

    def encode(self, y: Mask) -> Code:
        """The signs s: −1 where y = 1 and +1 where y = 0, so that sz is the score against y."""
        return 1 - 2 * y.view(np.int8)

    @abstractmethod
    def measure(self, z: Floats, code: Code) -> tuple[float, Floats]:
        """The sum of the costs, and ∂cost/∂z (rows, m). It turns z into probabilities, in place."""

    @abstractmethod
    def curvatures_at(self, probabilities: Floats) -> Floats:
        """∂²cost/∂z²: (rows, m), or if coupled a row for each pair of classes k < l."""

    def curvatures(self, z: Floats) -> Floats:
        return self.curvatures_at(softmax(z) if self.coupled else sigmoid(-abs(z)))


class LogLoss(Loss):
    """cost = −y log h − (1 − y) log(1 − h), with h = g(z); summed over the rows in one-vs-rest."""

    curvature_bound = 1 / 4
    coupled = False

    def costs(self, z: Floats, y: Mask) -> Floats:
        against = np.where(y, -z, z)
        costs: Floats = (np.log1p(np.exp(-abs(z))) + np.maximum(against, 0.0)).sum(axis=0)
        return costs

    def measure(self, z: Floats, code: Code) -> tuple[float, Floats]:
        """One exponential, the odds eˢᶻ against the right answer, gives everything:

        cost = log(1 + odds)      P(wrong) = odds / (1 + odds)      h − y = s · P(wrong)
        """
        z *= code
        excess = 0.0
        if largest(z) > MAX_EXPONENT:  # from there on the cost is sz itself
            excess = float(np.maximum(z - MAX_EXPONENT, 0.0).sum())
            np.minimum(z, MAX_EXPONENT, out=z)
        odds = np.exp(z, out=z)
        whole = odds + ONE
        total = sum_of_logs(whole) + excess
        if total < 0.01 * odds.size:  # adding 1 rounds tiny odds away, and here they matter
            total = float(np.log1p(odds).sum()) + excess
        wrong = np.divide(odds, whole, out=odds)
        return total, np.multiply(wrong, code, out=whole)

    def curvatures_at(self, probabilities: Floats) -> Floats:
        """h (1 − h)."""
        return probabilities * (ONE - probabilities)


class CrossEntropy(Loss):
    """cost = −Σₖ yₖ log pₖ, with p = softmax(z)."""

    curvature_bound = 1 / 2
    coupled = True

    def costs(self, z: Floats, y: Mask) -> Floats:
        z = z - z.max(axis=0)
        others = (np.exp(z) * np.logical_not(y)).sum(axis=0)
        own = (z * y).sum(axis=0)
        costs: Floats = np.log1p(others + np.expm1(own)) - own
        return costs

    def encode(self, y: Mask) -> Code:
        """Where each point's own class lies in the flattened scores, and so where y is 1."""
        rows, m = y.shape
        own = (y * np.arange(rows, dtype=np.uint8)[:, None]).sum(axis=0, dtype=np.uint8)
        places: Code = own * np.intp(m) + np.arange(m)
        return places

    def measure(self, z: Floats, code: Code) -> tuple[float, Floats]:
        """With each score measured from that of the point's own class:

        cost = log Σₖ exp(zₖ)      p = exp(z) / Σₖ exp(zₖ)      ∂cost/∂z = p − y
        """
        z -= z.take(code)
        excess = 0.0
        if largest(z) > MAX_EXPONENT:
            best = z.max(axis=0)
            z -= best
            excess = float(best.sum())
        p = np.exp(z, out=z)
        sums = np.add.reduce(p)
        p *= ONE / sums
        slopes = p.copy()
        slopes.ravel()[code] -= ONE
        return sum_of_logs(sums) + excess, slopes

    def curvatures_at(self, probabilities: Floats) -> Floats:
        """pₖpₗ. The Hessian in z has −pₖpₗ off its diagonal, and its rows sum to 0."""
        classes, m = probabilities.shape
        products, end = np.empty((classes * (classes - 1) // 2, m)), 0
        for k in range(1, classes):
            start, end = end, end + classes - k
            np.multiply(probabilities[k - 1], probabilities[k:], out=products[start:end])
        return products


class SquaredError(Loss):
    """cost = ½ (h − y)². It is not convex in θ, and is here to be compared with log loss."""

    curvature_bound = 1 / 4
    coupled = False
    convex = False

    def costs(self, z: Floats, y: Mask) -> Floats:
        costs: Floats = 0.5 * sigmoid(np.where(y, -z, z))[0] ** 2
        return costs

    def measure(self, z: Floats, code: Code) -> tuple[float, Floats]:
        """h − y = s · P(wrong), and ∂cost/∂z = (h − y) h (1 − h)."""
        z *= code
        wrong, right = sigmoid(z), sigmoid(-z)
        total = 0.5 * float(np.vdot(wrong, wrong))
        np.minimum(wrong, right, out=z)
        return total, code * wrong * wrong * right

    def curvatures_at(self, probabilities: Floats) -> Floats:
        """The Gauss–Newton part, (h (1 − h))², which unlike the whole is never negative."""
        return LogLoss().curvatures_at(probabilities) ** 2


@cache
def class_pairs(classes: int) -> tuple[Integers, Integers]:
    """The k and the l of each pair of classes k < l."""
    first, second = np.triu_indices(classes, 1)
    return first, second
