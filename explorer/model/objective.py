"""The one thing that every optimiser sees: J, ∇J and ∇²J as functions of θ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.losses import Loss
from explorer.model.penalties.penalty import Penalty


@dataclass(slots=True)
class State:
    """Where an optimiser stands: θ, with J, ∇J and h there, and whatever it remembers."""

    theta: Floats
    cost: float
    gradient: Floats
    h: Floats
    memory: Any = None


@dataclass(eq=False)
class Objective:
    """J(θ) = (1/m) Σᵢ costᵢ + penalties. Points are columns: X is (n, m), and θ is (rows, n).

    features    X; its first row is the intercept's
    targets     y, (rows, m)
    weights     (m,): a point of weight w counts as w equal points. None weighs each as 1
    magnitudes  (n,), each feature's rough size, or one number for them all

    Nothing in it changes once it is made, so several threads may use it at once.
    """

    loss: Loss
    features: Floats
    targets: Mask
    penalties: Sequence[Penalty] = ()
    weights: Floats | None = None
    magnitudes: Any = 1.0

    def __post_init__(self) -> None:
        self.m: int = self.features.shape[1]
        self.shape = (len(self.targets), len(self.features))
        self.total_weight = float(self.m if self.weights is None else self.weights.sum())

    def at(self, theta: Floats, memory: Any = None) -> State:
        z = theta @ self.features
        h = self.loss.probabilities(z)
        return self.penalised(State(theta, self.cost(z), self.gradient(h), h, memory))

    def cost(self, z: Floats) -> float:
        """(1/m) Σᵢ costᵢ"""
        return float(self.weighted(self.loss.costs(z, self.targets)).sum()) / self.total_weight

    def gradient(self, h: Floats) -> Floats:
        """(1/m) (h − y) Xᵀ, where the loss's slope is h − y."""
        slopes = self.loss.slopes(h, self.targets)
        return self.weighted(slopes) @ self.features.T / self.total_weight

    def hessian(self, h: Floats) -> Floats:
        """∇²J = (1/m) X diag(h (1 − h)) Xᵀ + (λ/m) I, where the loss's curvature is h (1 − h).

        It comes as independent blocks: (rows, n, n), or (1, rows · n, rows · n) if they compete.
        """
        hessian = self.loss.hessian(self.grams(h, self.loss.curvatures))
        if self.penalties:
            np.einsum("bii->bi", hessian)[:] += self.ridge.reshape(len(hessian), -1)  # diagonals
        return hessian

    def grams(self, h: Floats, curvatures: Callable[[Floats], Floats]) -> Floats:
        """(1/m) X diag(c) Xᵀ for each row c of the curvatures at h."""
        x = self.features
        return np.array([(x * c) @ x.T for c in self.weighted(curvatures(h))]) / self.total_weight

    def weighted(self, values: Floats) -> Floats:
        return values if self.weights is None else values * self.weights

    def penalised(self, state: State) -> State:
        for penalty in self.penalties:
            cost, gradient = penalty(state.theta)
            state.cost += cost
            state.gradient += gradient
        return state

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        """J and ∇J."""
        state = self.at(theta)
        return state.cost, state.gradient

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
    def sizes(self) -> Floats:
        """Roughly the root of J's curvature in each weight, (rows, n)."""
        return np.hypot(self.magnitudes, np.sqrt(self.ridge))

    @cached_property
    def idle(self) -> Floats:
        """The projection onto changes of θ that change no h, for one block of ∇²J."""
        used = np.diag([x[0] != 0 or x.any() for x in self.features])  # not 0 at every point
        # Where rows compete, adding one number to a whole column of θ changes nothing.
        rows = self.shape[0]
        felt = np.eye(rows) - 1 / rows if self.loss.coupled else np.eye(1)
        size = len(felt) * len(used)
        return np.eye(size) - (felt[:, None, :, None] * used[:, None]).reshape(size, size)

    @cached_property
    def gram(self) -> Floats:
        """XXᵀ/m, (n, n)."""
        return self.weighted(self.features) @ self.features.T / self.total_weight

    @cached_property
    def safe_alpha(self) -> float:
        """1/L, with L = c · λmax(XXᵀ/m) + λ/m. A step of this size cannot raise J."""
        steepest = self.loss.curvature_bound * float(np.linalg.eigvalsh(self.gram)[-1])
        return 1.0 / (steepest + sum(penalty.curvature() for penalty in self.penalties))
