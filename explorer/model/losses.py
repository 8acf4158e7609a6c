"""What one point costs, as a function of its scores z = θx.

Scores z, probabilities h and targets y are all (rows, m): a column for each of m points, and one
row in binary mode, else a row for each class. y is 1 where the point is of the row's class.
Costs are computed from z, never from a rounded h, so they are finite and right for any finite θ.
"""

from abc import ABC, abstractmethod

import numpy as np

from explorer.model.arrays import Floats, Mask


@np.errstate(over="ignore")  # e⁻ᶻ may be infinite, and g(z) is then rightly 0
def sigmoid(z: Floats) -> Floats:
    """g(z) = 1 / (1 + e⁻ᶻ)"""
    return 1.0 / (1.0 + np.exp(-z))


def softmax(z: Floats) -> Floats:
    """pₖ = exp(zₖ) / Σⱼ exp(zⱼ), down each column."""
    p: Floats = np.exp(z - z.max(axis=0))  # the shift cancels, and prevents overflow
    p /= p.sum(axis=0)
    return p


class Loss(ABC):
    """What each loss below provides. The textbook's is `LogLoss`, and softmax's `CrossEntropy`.

    curvature_bound  the most that ∂²cost/∂z² can be
    coupled          the rows of θ compete; otherwise each row is a model of its own
    """

    curvature_bound = 1 / 4
    coupled = False
    convex = True

    @abstractmethod
    def probabilities(self, z: Floats) -> Floats:
        """h, (rows, m)."""

    @abstractmethod
    def costs(self, z: Floats, y: Mask) -> Floats:
        """The cost of each point, (m,)."""

    @abstractmethod
    def slopes(self, h: Floats, y: Mask) -> Floats:
        """∂cost/∂z, (rows, m)."""

    @abstractmethod
    def curvatures(self, h: Floats) -> Floats:
        """∂²cost/∂z², as rows c that have a number for each point."""

    def hessian(self, grams: Floats) -> Floats:
        """∇²J from the Gram matrices X diag(c) Xᵀ / m: one for each row of θ, (rows, n, n)."""
        return grams

    def margins(self, z: Floats, y: Mask) -> Floats:
        """By how much each point's true class leads, (rows, m)."""
        return (2.0 * y - 1.0) * z


class LogLoss(Loss):
    """cost = −y log h − (1 − y) log(1 − h), with h = g(z), summed over the rows."""

    def probabilities(self, z: Floats) -> Floats:
        return sigmoid(z)

    def costs(self, z: Floats, y: Mask) -> Floats:
        # −log h = log(1 + e⁻ᶻ) and −log(1 − h) = log(1 + eᶻ), even where h rounds to 0 or 1.
        costs: Floats = np.logaddexp(0.0, np.where(y, -z, z)).sum(axis=0)
        return costs

    def slopes(self, h: Floats, y: Mask) -> Floats:
        return h - y

    def curvatures(self, h: Floats) -> Floats:
        return h * (1.0 - h)


class CrossEntropy(Loss):
    """cost = −Σₖ yₖ log hₖ, with h = softmax(z)."""

    curvature_bound = 1 / 2
    coupled = True

    def probabilities(self, z: Floats) -> Floats:
        return softmax(z)

    def costs(self, z: Floats, y: Mask) -> Floats:
        # −log h of the true class is log Σₖ exp(zₖ − its z), even where that h rounds to 0.
        costs: Floats = np.logaddexp.reduce(z - (y * z).sum(axis=0), axis=0)
        return costs

    def slopes(self, h: Floats, y: Mask) -> Floats:
        return h - y

    def curvatures(self, h: Floats) -> Floats:
        """hₖhⱼ for each pair of classes k > j, which is −∂²cost/∂zₖ∂zⱼ."""
        return np.concatenate([h[k] * h[:k] for k in range(1, len(h))])

    def hessian(self, grams: Floats) -> Floats:
        """One matrix (1, Kn, Kn), whose block k, j is X diag(hₖ (δₖⱼ − hⱼ)) Xᵀ / m."""
        pairs, n, _ = grams.shape
        classes = np.arange(int((2 * pairs) ** 0.5) + 1)  # K classes make K (K − 1) / 2 pairs
        k, j = (classes[:, None] > classes).nonzero()
        blocks = np.zeros((len(classes), len(classes), n, n))
        blocks[k, j] = blocks[j, k] = -grams
        blocks[classes, classes] = -blocks.sum(axis=1)  # as 1 − hₖ is the sum of the other hⱼ
        return blocks.swapaxes(1, 2).reshape(1, len(classes) * n, -1)

    def margins(self, z: Floats, y: Mask) -> Floats:
        """The lead over each class, which is 0 over the point's own."""
        margins: Floats = (y * z).sum(axis=0) - z
        return margins


class SquaredError(Loss):
    """cost = ½ (h − y)², with h = g(z). It is not convex, and is here for comparison."""

    convex = False

    def probabilities(self, z: Floats) -> Floats:
        return sigmoid(z)

    def costs(self, z: Floats, y: Mask) -> Floats:
        costs: Floats = 0.5 * sigmoid(np.where(y, -z, z))[0] ** 2  # as 1 − g(z) = g(−z)
        return costs

    def slopes(self, h: Floats, y: Mask) -> Floats:
        return (h - y) * h * (1.0 - h)

    def curvatures(self, h: Floats) -> Floats:
        """The Gauss–Newton part, which unlike the whole is never negative."""
        return (h * (1.0 - h)) ** 2
