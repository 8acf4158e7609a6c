"""The optimum to about seven digits, found in single precision.

A pass over the points then reads half the memory, and it needs no J. The answer is only a place
to leap to: J and ∇J there, and the steps that settle the last digits, are in double precision.
"""

from typing import Any, NamedTuple

import numpy as np

from explorer.model.arrays import Floats, largest
from explorer.model.objective import Objective, State
from explorer.model.pausing import pause
from explorer.model.speed.blocks import BlockedObjective
from explorer.model.speed.coarse import Coarse

# Rounding moves H by about 10⁻⁷, so a curvature of at least this is still right to a few percent.
_LEAST_CURVATURE = 1e-5
# Once a step promises less than this, one more with a fresh Hessian gives all the digits there are.
_NEAR = 2e-6
# A step that moves no margin by more than this leaves H nearly as it was.
_SMALL_DRIFT = 0.2
_MOST_STEPS = 30
# A copy of a larger X takes as long as it saves, and much memory.
_MOST_ENTRIES = 16_000_000


class Leap(NamedTuple):
    """θ, and a Hessian. If that is `current`, it may stand for the one at θ."""

    theta: Floats
    hessian: Floats
    current: bool = False


class _TooRough(Exception):
    """Single precision does not do for this objective."""


def single_optimum(objective: BlockedObjective, coarse: Coarse | None) -> Leap | None:
    """None where H is badly conditioned, as it is near separation or if terms repeat."""
    scaled = np.all(objective.magnitudes == 1)
    if not (objective.loss.convex and scaled and objective.features.size <= _MOST_ENTRIES):
        return None
    search = _Search(objective)
    try:
        if coarse:
            search.approach(_single(coarse.objective), coarse.error)
        step = search.approach(single := _single(objective), _NEAR)
    except (_TooRough, np.linalg.LinAlgError):
        return None
    current = not objective.penalties and all(
        largest(abs(block.margins(step.astype(np.float32)))) < _SMALL_DRIFT
        for block in single.blocks()
    )
    theta = search.theta
    if (flat := objective.flat_directions) is not None:  # rounding has let θ wander along them
        theta -= (theta.reshape(-1, len(flat)) @ flat).reshape(theta.shape)
    return Leap(theta, search.hessian, current)


class _Search:
    """BFGS from θ = 0. It takes the true Hessian at first, at last, and when progress is slow."""

    hessian: Floats
    _inverse: Floats

    def __init__(self, objective: Objective) -> None:
        self.theta, flat = np.zeros(objective.shape), objective.flat_directions
        self._flat = 0.0 if flat is None else flat

    def approach(self, objective: Objective, enough: float) -> Floats:
        """Move θ until a step promises less than `enough`. It returns the last step."""
        here, before = _slopes_at(objective, self.theta), np.inf
        if not self.theta.any():
            self._renew(objective, here)
        for _ in range(_MOST_STEPS):
            step = self._step(here)
            gain = -float(np.vdot(here.gradient, step))
            if not enough < gain < before / 2:
                self._renew(objective, here)
                step = self._step(here)
                if (gain := -float(np.vdot(here.gradient, step))) < 2 * enough:
                    self.theta = here.theta + step
                    return step
            there = _slopes_at(objective, here.theta + step)
            if not np.vdot(there.gradient, step) < gain:  # J rises more steeply than it fell
                there = _slopes_at(objective, here.theta + step / 4)
            self._learn(here, there)
            here, before = there, gain
        raise _TooRough

    def _step(self, here: State) -> Floats:
        step: Floats = self._inverse @ here.gradient.reshape(len(self.hessian), -1, 1)
        return -step.reshape(here.theta.shape)

    def _renew(self, objective: Objective, here: State) -> None:
        self.hessian = objective.hessian(here.h).astype(float, copy=False)
        self._inverse = np.linalg.inv(self.hessian + self._flat).astype(float, copy=False)
        if not largest(abs(self._inverse)) < 1 / _LEAST_CURVATURE:
            raise _TooRough

    def _learn(self, here: State, there: State) -> None:
        """After this, the inverse turns the change in ∇J into the step that made it."""
        step = (there.theta - here.theta).reshape(len(self.hessian), -1, 1)
        change = (there.gradient - here.gradient).reshape(step.shape)
        if (along := step.mT @ change).min() > 0:
            step, guess = step / along, self._inverse @ change
            half = step * ((along + change.mT @ guess) / 2 * step - guess).mT
            self._inverse += half + half.mT


def _single(objective: Objective) -> BlockedObjective:
    weights: Any = None if objective.weights is None else objective.weights.astype(np.float32)
    features: Any = objective.features.astype(np.float32)
    plain = Objective(objective.loss, features, objective.targets, objective.penalties, weights)
    return BlockedObjective(plain, None)


def _slopes_at(objective: Objective, theta: Floats) -> State:
    """The state at θ, but for J."""
    if not np.count_nonzero(theta):
        h = objective.loss.probabilities(np.zeros((len(theta), 1), np.float32))
        return State(theta, 0.0, objective.gradient(h), np.broadcast_to(h, objective.targets.shape))
    short, gradient, hs = theta.astype(np.float32), objective.ridge * theta, []
    for block in objective.blocks():
        pause()
        hs.append(block.loss.probabilities(short @ block.features))
        gradient += block.total_weight / objective.total_weight * block.gradient(hs[-1])
    return State(theta, 0.0, gradient, np.hstack(hs) if len(hs) > 1 else hs[0])
