"""What one point costs, as a function of its scores z.

Scores are (rows, m): one row in binary mode, else a row for each class. Targets y have the same
shape, and are True where the point belongs to the row's class. Every cost is computed from z,
never from a rounded probability, so it is finite and right for any finite θ.
"""

from typing import Protocol

import numpy as np

from explorer.model.arrays import Floats, Mask


def sigmoid(z: Floats) -> Floats:
    """g(z) = 1 / (1 + e⁻ᶻ), written so that the exponential cannot overflow."""
    small = np.exp(-abs(z))
    return np.where(z >= 0, 1.0, small) / (1.0 + small)


def softmax(z: Floats) -> Floats:
    """pₖ = exp(zₖ) / Σⱼ exp(zⱼ), down the first axis."""
    p: Floats = np.exp(z - z.max(axis=0))
    p /= p.sum(axis=0)
    return p


class Loss(Protocol):
    """`curvature_bound` is the c in L = c · λmax(XᵀX/m) + λ/m. `coupled` rows compete."""

    curvature_bound: float
    coupled: bool

    def costs(self, z: Floats, y: Mask) -> Floats:
        """The cost of each point, (m,)."""

    def total_and_slopes(self, z: Floats, y: Mask) -> tuple[float, Floats]:
        """The sum of the costs, and ∂cost/∂z (rows, m)."""

    def curvatures(self, z: Floats) -> Floats:
        """∂²cost/∂z²: (rows, m), or if coupled a row for each pair of classes k < l."""


class LogLoss:
    """cost = −y log h − (1 − y) log(1 − h), with h = g(z); summed over the rows in one-vs-rest."""

    curvature_bound = 1 / 4
    coupled = False

    def costs(self, z: Floats, y: Mask) -> Floats:
        costs: Floats = np.logaddexp(0.0, np.where(y, -z, z)).sum(axis=0)
        return costs

    def total_and_slopes(self, z: Floats, y: Mask) -> tuple[float, Floats]:
        # With s = −1 for y = 1 and +1 for y = 0: cost = log(1 + eˢᶻ), and h − y = s · g(sz).
        signs = 1.0 - 2.0 * y
        against = signs * z
        small = np.exp(-abs(against))
        total = np.log1p(small).sum() + np.maximum(against, 0.0).sum()
        return float(total), signs * np.where(against >= 0, 1.0, small) / (1.0 + small)

    def curvatures(self, z: Floats) -> Floats:
        """h (1 − h)."""
        small = np.exp(-abs(z))
        return small / (1.0 + small) ** 2


class CrossEntropy:
    """cost = −Σₖ yₖ log pₖ, with p = softmax(z)."""

    curvature_bound = 1 / 2
    coupled = True

    def costs(self, z: Floats, y: Mask) -> Floats:
        costs: Floats = np.logaddexp.reduce(z - (z * y).sum(axis=0), axis=0)
        return costs

    def total_and_slopes(self, z: Floats, y: Mask) -> tuple[float, Floats]:
        shifted = z - z.max(axis=0)
        p = np.exp(shifted)
        sums = p.sum(axis=0)
        p /= sums
        return float(np.log(sums).sum() - (shifted * y).sum()), p - y

    def curvatures(self, z: Floats) -> Floats:
        """pₖpₗ. The Hessian in z has −pₖpₗ off its diagonal, and its rows sum to 0."""
        p = softmax(z)
        first, second = np.triu_indices(len(z), 1)
        return p[first] * p[second]


class SquaredError:
    """cost = ½ (h − y)². It is not convex in θ, and is here to be compared with log loss."""

    curvature_bound = 1 / 4
    coupled = False

    def costs(self, z: Floats, y: Mask) -> Floats:
        costs: Floats = 0.5 * sigmoid(np.where(y, -z, z))[0] ** 2
        return costs

    def total_and_slopes(self, z: Floats, y: Mask) -> tuple[float, Floats]:
        h, rest = sigmoid(z), sigmoid(-z)
        error = np.where(y, -rest, h)
        return 0.5 * float(np.vdot(error, error)), error * h * rest

    def curvatures(self, z: Floats) -> Floats:
        """The Gauss–Newton part, (h (1 − h))², which unlike the whole is never negative."""
        return LogLoss().curvatures(z) ** 2
