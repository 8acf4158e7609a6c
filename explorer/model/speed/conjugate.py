"""Softmax's Newton equations, solved by conjugate gradients.

Solving for hundreds of unknowns at once is slow. But H times a direction costs no more than a
gradient, and the part of H within each class, which is small, makes a good guide. With that as
the preconditioner, a few such products give a step that is about as useful as the exact one.
"""

import math
from collections.abc import Callable

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.speed.curvature import Curvature

# More products than this take as long as the exact solution.
_MOST_PRODUCTS = 60
# A step that promises to lower J by less than this leaves the guide as good as it was.
_SMALL_GAIN = 1e-4


class ConjugateSolver:
    """It keeps its guide from step to step, and so serves one run on one thread."""

    def __init__(self, objective: Objective, pause: Callable[[], None]) -> None:
        self._objective, self._pause = objective, pause
        self._within_classes = Curvature(objective, pause, within_classes=True)
        self._inverses: Floats | None = None

    def step(self, probabilities: list[Floats], gradient: Floats) -> Floats | None:
        """Roughly −H⁻¹∇J, and the more exactly the nearer the optimum. None if it fails."""
        inverses = self._inverses
        if inverses is None:
            self._within_classes.update(probabilities)
            if (inverses := self._within_classes.inverses()) is None:
                return None
        step, residual = np.zeros(gradient.shape), gradient.mean(axis=0) - gradient
        direction = _guided(inverses, residual)
        error = gain = float(np.vdot(residual, direction))
        if not gain > 0:
            return None
        enough = gain * min(0.25, math.sqrt(gain))
        for _ in range(_MOST_PRODUCTS):
            self._pause()
            change = self._hessian_times(probabilities, direction)
            if not (curvature := float(np.vdot(direction, change))) > 0:
                break
            step += error / curvature * direction
            residual -= error / curvature * change
            guided = _guided(inverses, residual)
            before, error = error, float(np.vdot(residual, guided))
            if error < enough:
                self._inverses = inverses if gain < _SMALL_GAIN else None
                return step
            direction = guided + error / before * direction
        return None

    def _hessian_times(self, probabilities: list[Floats], direction: Floats) -> Floats:
        """Scores that move by u move the probabilities by p (u − Σₖ pₖuₖ)."""
        objective = self._objective
        product = objective.penalty * direction
        for (features, _, _), p in zip(objective.blocks, probabilities, strict=True):
            u = direction @ features
            u -= np.einsum("km,km->m", p, u)
            u *= p
            product += u @ features.T / objective.m
        return product


def _guided(inverses: Floats, residual: Floats) -> Floats:
    """Each class's own answer, less their mean, so that the columns of θ keep their sums."""
    answers: Floats = (inverses @ residual[..., None])[..., 0]
    answers -= np.add.reduce(answers) / len(answers)
    return answers
