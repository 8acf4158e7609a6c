"""One step of descent, done rightly or with a slip, and how far rounding can move its result.

Many θs take their step at once: θ is (rows, k, n), and scores are (rows, k, m).
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.pausing import pause
from explorer.model.problem import Problem

# What a few roundings in a row come to, relative to the numbers that are rounded.
SINGLE, DOUBLE = 3e-7, 1e-13


class Exercise:
    """X (n, m) as it stands, y (rows, 1, m), and each point's share of the mean."""

    def __init__(self, problem: Problem) -> None:
        objective = problem.objective
        self.x = problem.features.unscaled.matrix(problem.design.trained.points)
        self.y, self.loss, self.m = objective.targets[:, None], problem.loss, objective.m
        self.shape, self.l2 = objective.shape, problem.settings.l2
        self.shares = objective.weighted(np.ones(objective.columns)) / objective.total_weight
        self.sizes = abs(self.x)
        self.summing = 4 + objective.columns**0.5 / 4  # how rounding grows in a long sum

    @cached_property
    def steepest(self) -> float:
        """λmax(XXᵀ/m)"""
        gram = (self.x * self.shares) @ self.x.T
        return float(np.linalg.eigvalsh(gram)[-1]) if np.isfinite(gram).all() else np.inf


class Step(NamedTuple):
    """θ − α (slope + penalty), to within `error`."""

    theta: Floats
    error: Floats
    slope: Floats
    penalty: Floats


@dataclass(frozen=True)
class Rule:
    """The textbook's step, unless a field says otherwise.

    slope, penalty  factors on (1/m) Σ (h − y) x, and on (λ/m) θ
    h               "sigmoid", "flipped", "score", or a prediction with a tie "up" or "down"
    turns           the weights that are updated together, in order
    """

    alpha: float
    cause: str | None = None
    slope: float = 1.0
    penalty: float = 1.0
    h: str = "sigmoid"
    shrinks_intercept: bool = False
    turns: tuple[slice, ...] = (slice(None),)

    def step(self, on: Exercise, theta: Floats, error: Floats, noise: float) -> Step:
        """`error` bounds that of θ, and `noise` is that of the arithmetic."""
        theta, error = theta.copy(), error + noise * abs(theta)
        slope, penalty = np.zeros_like(theta), np.zeros_like(theta)
        shrinking = np.full(len(on.x), self.penalty * on.l2 / on.m)
        shrinking[0] *= self.shrinks_intercept
        for turn in self.turns:
            j = np.s_[..., turn]
            h, doubt = self._predict(on, theta @ on.x, error @ on.sizes)
            doubt += on.summing * noise * (abs(h) + on.y)
            slope[j] = self.slope * ((h - on.y) * on.shares) @ on.x[turn].T
            penalty[j] = shrinking[turn] * theta[j]
            error[j] *= 1 + abs(self.alpha * shrinking[turn])
            error[j] += abs(self.alpha * self.slope) * (doubt * on.shares) @ on.sizes[turn].T
            theta[j] -= self.alpha * (slope[j] + penalty[j])
        return Step(theta, error + noise * abs(theta), slope, penalty)

    def follow(
        self, on: Exercise, theta: Floats, error: Floats, noise: float, steps: int
    ) -> tuple[Floats, Floats]:
        """θ and its error after so many steps.

        Bounds on single weights grow at every step. But while α is stable, descent brings no two
        θs further apart, so the length of the error bounds them too.
        """
        curvature = {"sigmoid": on.loss.curvature_bound, "score": 1.0}.get(self.h, np.inf)
        rate = abs(self.slope) * curvature * on.steepest + abs(self.penalty) * on.l2 / on.m
        stretch = max(1.0, abs(1 - self.alpha * np.sign(self.slope) * rate))
        sums = 2 * on.summing * abs(self.alpha * self.slope) * np.sqrt(on.steepest * len(theta))
        length = _length(error)
        for _ in range(steps):
            pause()
            added = noise * (sums + 4 * (1 + self.alpha * rate) * _length(theta))
            theta, error, _, _ = self.step(on, theta, error, noise)
            length = np.fmin(stretch * length + added, _length(error))
            error = np.fmin(error, length)
        return theta, error

    def _predict(self, on: Exercise, z: Floats, dz: Floats) -> tuple[Floats, Floats]:
        """h, and the most that it changes when z changes by dz."""
        if self.h == "score":
            return z, dz
        if self.h == "flipped":
            return replace(self, h="sigmoid")._predict(on, -z, dz)
        if on.loss.coupled:
            dz = 2 * dz.max(axis=0)
            h = on.loss.probabilities(z)
            if self.h == "sigmoid":
                return h, np.fmin(np.fmin(h * np.expm1(dz), dz / 4), 1.0)
            z = z - np.sort(z, axis=0)[-2:].mean(axis=0)  # above 0 for the winner alone
        if self.h == "sigmoid":  # it is steepest on the side that is towards 0
            g, size = on.loss.probabilities, abs(z)
            return g(z), g(dz - size) - g(-size)
        return (z >= 0 if self.h == "up" else z > 0).astype(float), (abs(z) <= dz).astype(float)


def slips(on: Exercise, alpha: float) -> list[Rule]:
    """Each slip, in the forms that it takes in people's code."""
    right, m = Rule(alpha), on.m
    singly = tuple(slice(j, j + 1) for j in range(len(on.x)))
    both = (slice(0, 1), slice(1, None))
    orders = [singly, (*singly[1:], singly[0]), both, both[::-1]]
    rules = [
        replace(right, cause="sum_not_mean", slope=m, penalty=m),
        replace(right, cause="wrong_sign", slope=-1, penalty=-1),
        replace(right, cause="no_sigmoid", h="score"),
        replace(right, cause="flipped_sigmoid", h="flipped"),
        replace(right, cause="rounded_predictions", h="up"),
        replace(right, cause="rounded_predictions", h="down"),
        replace(right, cause="intercept_not_updated", turns=both[1:]),
        *(replace(right, cause="one_at_a_time", turns=turns) for turns in orders),
    ]
    if on.l2:
        rules += [
            replace(right, cause="penalised_intercept", shrinks_intercept=True),
            replace(right, cause="penalty_not_divided", penalty=m),
            replace(right, cause="sum_not_mean", slope=m),
            replace(right, cause="wrong_sign", slope=-1),
        ]
    return rules


def _length(theta: Floats) -> Floats:
    length: Floats = np.sqrt((theta**2).sum(axis=(0, 2), keepdims=True))
    return length
