"""The one thing that every optimiser sees: J, ∇J and ∇²J as functions of θ."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.losses import Loss
from explorer.model.penalties.penalty import Penalty


class State:
    """Where an optimiser stands: θ, with J, ∇J and h there, and whatever it remembers."""

    def __init__(self, theta: Floats, cost: float, gradient: Floats, h: Floats, memory: Any = None):
        self.theta, self.cost, self.gradient, self.h = theta, cost, gradient, h
        self.memory = memory


class Objective:
    """J(θ) = (1/m) Σᵢ costᵢ + penalties. Points are columns: X is (n, m), and θ is (rows, n).

    features    X, the transpose of most textbooks'. Its first row is the intercept's ones
    targets     y, (rows, m)
    weights     (m,): a point of weight w counts as w equal points. None weighs each as 1
    m           the points that there are by that count, where X has so many `columns`. It is
                the sum of the weights, unless it is given
    magnitudes  (n,), each feature's rough size, or one number for them all

    Nothing in it changes once it is made, so several threads may use it at once.
    """

    def __init__(
        self,
        loss: Loss,
        features: Floats,
        targets: Mask,
        penalties: Sequence[Penalty] = (),
        weights: Floats | None = None,
        magnitudes: Any = 1.0,
        m: int | None = None,
    ) -> None:
        self.loss, self.features, self.targets = loss, features, targets
        self.penalties, self.weights, self.magnitudes = penalties, weights, magnitudes
        self.shape, self.columns = (len(targets), len(features)), int(features.shape[1])
        self.total_weight = float(m or (self.columns if weights is None else weights.sum()))
        self.m = round(self.total_weight)

    def at(self, theta: Floats, memory: Any = None) -> State:
        z = theta @ self.features
        h = self.loss.probabilities(z)
        return self.penalised(State(theta, self.cost(z), self.gradient(h), h, memory))

    def cost(self, z: Floats) -> float:
        """(1/m) Σᵢ costᵢ, before any penalty."""
        return float(self.weighted(self.loss.costs(z, self.targets)).sum()) / self.total_weight

    def gradient(self, h: Floats) -> Floats:
        """(1/m) (h − y) Xᵀ, before any penalty. The loss's slope is the h − y."""
        slopes = self.loss.slopes(h, self.targets)
        return self.weighted(slopes) @ self.features.T / self.total_weight

    def hessian(self, h: Floats) -> Floats:
        """∇²J = (1/m) X diag(h (1 − h)) Xᵀ + (λ/m) I, where the loss's curvature is h (1 − h).

        It comes as independent blocks: (rows, n, n), or (1, rows · n, rows · n) if they compete.
        """
        hessian = self.loss.hessian(self.grams(h, self.loss.curvatures))
        if self.penalties:
            diagonals = np.einsum("bii->bi", hessian)  # a view, so adding to it changes ∇²J
            diagonals += self.ridge.reshape(diagonals.shape)
        return hessian

    def grams(self, h: Floats, curvatures: Callable[[Floats], Floats]) -> Floats:
        """(1/m) X diag(c) Xᵀ for each row c of the curvatures at h."""
        x = self.features
        grams: Floats = np.array([(x * c) @ x.T for c in self.weighted(curvatures(h))])
        return grams / self.total_weight

    def weighted(self, values: Floats) -> Floats:
        return values if self.weights is None else values * self.weights

    def penalised(self, state: State) -> State:
        for penalty in self.penalties:
            cost, gradient = penalty.at(state.theta)
            state.cost, state.gradient = state.cost + cost, state.gradient + gradient
        return state

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """J and ∇J."""
        state = self.at(theta)
        return state.cost, state.gradient

    def steepness(self, state: State) -> Floats:
        """How steep J is in each weight: |∇J|, or at a penalty's corner the least subgradient."""
        gradient = state.gradient
        for penalty in self.penalties:
            gradient = penalty.least_slope(state.theta, gradient)
        return abs(gradient)

    def batch(self, points: Integers | slice) -> "Objective":
        """The mean cost of those points alone, with the whole penalty."""
        x, y = self.features[:, points], self.targets[:, points]
        weights = None if self.weights is None else self.weights[points]
        return Objective(self.loss, x, y, self.penalties, weights, self.magnitudes)

    def blocks(self) -> Sequence["Objective"]:
        """Batches that hold every point once, for work that goes through them all."""
        return [self]

    def margins(self, theta: Floats) -> Floats:
        """By how much each point's true class leads, (rows, m). It is linear in θ."""
        return self.loss.margins(theta @ self.features, self.targets)

    @cached_property
    def ridge(self) -> Floats:
        """The penalties' curvature in each weight, (rows, n)."""
        ridge = np.zeros(self.shape)
        ridge[:, 1:] = sum(penalty.curvature() for penalty in self.penalties)
        return ridge

    @cached_property
    def corners(self) -> Floats:
        """The penalties' price on each |θⱼ|, (rows, n)."""
        corners = np.zeros(self.shape)
        corners[:, 1:] = sum(penalty.strength for penalty in self.penalties if not penalty.smooth)
        return corners

    @cached_property
    def curvature_scales(self) -> Floats | None:
        """Roughly the root of J's curvature, along one block of ∇²J. None if that is about 1."""
        scales: Floats = np.maximum(self.magnitudes, np.sqrt(self.ridge))
        if (scales == 1).all():
            return None
        return scales.ravel() if self.loss.coupled else scales[0]

    @cached_property
    def flat_directions(self) -> Floats | None:
        """The projection onto changes of θ that change no h, if any, for one block of ∇²J."""
        used = [x[0] != 0 or x.any() for x in self.features]  # a feature may be 0 at every point
        if not self.loss.coupled:
            return None if all(used) else np.diag(1.0 - np.array(used))
        rows, n = self.shape  # adding one number to a whole column of θ changes no softmax
        felt = (np.eye(rows) - 1 / rows)[:, None, :, None] * np.diag(used)[:, None]
        flat: Floats = np.eye(rows * n) - felt.reshape(rows * n, -1)
        return flat

    @cached_property
    def gram(self) -> Floats:
        """XXᵀ/m, (n, n)."""
        return self.weighted(self.features) @ self.features.T / self.total_weight

    @cached_property
    def safe_alpha(self) -> float:
        """1/L, with L = c · λmax(XXᵀ/m) + λ/m. A step of this size cannot raise J."""
        steepest = self.loss.curvature_bound * float(np.linalg.eigvalsh(self.gram)[-1])
        return 1.0 / (steepest + sum(penalty.curvature() for penalty in self.penalties))
