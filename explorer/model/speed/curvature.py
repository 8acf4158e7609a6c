"""Newton's equations, H · step = −∇J, set up and solved quickly.

H is `Objective.hessian` in other coordinates, which changes no step:

- its terms are those that `moments` sums, each divided by its rough size;
- constant terms, which have no curvature, are left out;
- softmax has K − 1 rows. Adding one number to a column of W changes no probability, so only the
  contrasts between classes are unknown.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.losses import LogLoss, class_pairs
from explorer.model.objective import Objective
from explorer.model.speed.moments import hessian_sums, places
from explorer.model.speed.symmetric import Equations
from explorer.model.terms import Term


class Curvature:
    """It holds one Hessian at a time, and so serves one run on one thread.

    unknowns  the rank of a Hessian that is regular

    `within_classes` leaves out how softmax's classes pull on each other, so that H falls into a
    small matrix for each class, as in one-vs-rest.
    """

    def __init__(
        self, objective: Objective, pause: Callable[[], None], within_classes: bool = False
    ) -> None:
        self._objective, self._pause = objective, pause
        rows, n = objective.shape
        self._loss = LogLoss() if within_classes else objective.loss
        coupled = self._loss.coupled
        self._sums = hessian_sums(objective, rows * (rows - 1) // 2 if coupled else rows)
        self._contrasts: Floats | None
        self._mixing: Floats | None
        self._contrasts, self._mixing = _contrasts(rows) if coupled else (None, None)
        count, copies = (1, rows - 1) if coupled else (rows, 1)
        self._places = _layout(self._sums.terms, copies)

        size, penalty = objective.magnitudes, objective.penalty
        if objective.l2 > objective.m or (objective.l2 and size.min() < 1):
            size = np.hypot(size, np.sqrt(penalty))
        scale, penalty = 1.0 / size, penalty / (size * size)
        if (plain := self._sums.basis) is None:
            self._basis = np.diag(scale)
        else:
            scale /= plain.diagonal()
            self._basis = scale[:, None] * plain
        features = objective.feature_map
        self._constant = features.constant if features else np.zeros(n, bool)
        if np.count_nonzero(self._constant):
            used = ~self._constant
            self._basis, scale, penalty = self._basis[used], scale[used], penalty[used]
            used = np.tile(used, copies)
            self._places = self._places[used][:, used]

        n = len(scale)
        self.unknowns = count * copies * n
        self._equations = Equations(count, copies * n)
        hessian = self._equations.matrices
        share = 1.0 if objective.weights else 1.0 / objective.m
        self._scale = (share * scale)[None, :, None] * np.concatenate([scale] * copies)
        self._downhill = -self._basis.T
        self._strips = hessian.reshape(-1, n, copies * n)
        self._penalty = np.concatenate([penalty] * copies)[None]
        self._diagonal = hessian.reshape(count, -1)[:, :: copies * n + 1]

    def update(self, probabilities: list[Floats]) -> None:
        """Form H from each block's probabilities."""
        sums = self._block_sums(0, probabilities[0])
        for block in range(1, len(probabilities)):
            self._pause()
            sums += self._block_sums(block, probabilities[block])
        if self._mixing is not None:
            sums = self._mixing.dot(sums).reshape(1, -1)
        sums.take(self._places, 1, self._equations.matrices, "clip")
        self._strips *= self._scale
        if self._objective.l2:
            self._diagonal += self._penalty
        self._equations.changed()

    def step(self, gradient: Floats) -> tuple[Floats, int]:
        """−H⁻¹∇J and the rank of H. Where H is singular, the shortest step that does the job."""
        slope = gradient.dot(self._downhill)
        if self._contrasts is None:
            answer, rank = self._equations.solve(slope)
        else:
            answer, rank = self._equations.solve(self._contrasts.T.dot(slope).reshape(1, -1))
            answer = self._contrasts.dot(answer.reshape(-1, len(self._basis)))
        return answer.dot(self._basis), rank

    def inverses(self) -> Floats | None:
        """H⁻¹ for each independent row of θ, (rows, n, n), or None if H is singular."""
        try:
            return self._basis.T @ np.linalg.inv(self._equations.matrices) @ self._basis
        except np.linalg.LinAlgError:
            return None

    def idle(self, theta: Floats) -> Floats:
        """The part of θ that is left out of H, because only the penalty feels it."""
        shared = theta.mean(axis=0) if self._objective.loss.coupled else 0.0
        return np.where(self._constant, theta, shared) * (self._objective.penalty > 0)

    def _block_sums(self, block: int, probabilities: Floats) -> Floats:
        curvatures = self._loss.curvatures_at(probabilities)
        if self._objective.weights:
            curvatures *= self._objective.weights[block]
        return self._sums.sums(block, curvatures)


@cache
def _contrasts(classes: int) -> tuple[Floats, Floats]:
    """Q (K, K − 1), orthonormal with columns that sum to 0, and what turns pairs into H.

    The Hessian in z is Σₖ<ₗ pₖpₗ (eₖ − eₗ)(eₖ − eₗ)ᵀ, so in contrasts it has Q's rows for the e.
    """
    order = np.arange(1, classes)
    contrasts = np.triu(np.ones((classes, classes - 1)))
    contrasts[order, order - 1] = -order
    contrasts /= np.sqrt(order * (order + 1))
    first, second = class_pairs(classes)
    gaps = (contrasts[first] - contrasts[second]).T
    return contrasts, (gaps[:, None] * gaps).reshape(-1, len(first))


@lru_cache(maxsize=4)
def _layout(terms: tuple[Term, ...] | int, copies: int) -> Integers:
    """Where each entry of H lies among the sums, with `copies` squared sets of them in a row."""
    single, count = places(terms)
    starts = count * np.arange(copies * copies).reshape(copies, 1, copies, 1)
    return (starts + single[:, None]).reshape(copies * len(single), -1)
