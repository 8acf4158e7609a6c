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
from explorer.model.speed.bending import hessian_times
from explorer.model.speed.curvature import Curvature

# More products than this take as long as the exact solution.
_MOST_PRODUCTS = 60


class ConjugateSolver:
    """It keeps its guide from step to step, and so serves one run on one thread."""

    def __init__(self, objective: Objective, pause: Callable[[], None]) -> None:
        self._objective, self._pause = objective, pause
        self._within_classes = Curvature(objective, pause, within_classes=True)
        self._inverses: Floats | None = None
        # An old guide may waste this many products, which take about half as long as a new one.
        self._patience = 1.5 + 0.4 * objective.shape[1] ** 2 / objective.m
        self._fresh_products = self._wasted = 0

    def step(self, probabilities: list[Floats], gradient: Floats) -> Floats | None:
        """Roughly −H⁻¹∇J, and the more exactly the nearer the optimum. None if it fails."""
        if self._inverses is not None and self._wasted < self._patience:
            step, products = self._solve(self._inverses, probabilities, gradient)
            self._wasted += max(products - self._fresh_products, 0)
            if step is not None:
                return step
        self._within_classes.update(probabilities)
        self._inverses, self._wasted = self._within_classes.inverses(), 0
        if self._inverses is None:
            return None
        step, self._fresh_products = self._solve(self._inverses, probabilities, gradient)
        return step

    def _solve(
        self, inverses: Floats, probabilities: list[Floats], gradient: Floats
    ) -> tuple[Floats | None, int]:
        """The step with this guide, and how many products that took."""
        step, residual = np.zeros(gradient.shape), gradient.mean(axis=0) - gradient
        direction = _guided(inverses, residual)
        error = gain = float(np.vdot(residual, direction))
        enough = gain * min(0.25, math.sqrt(max(gain, 0.0)))
        for products in range(1, _MOST_PRODUCTS + 1):
            self._pause()
            change = hessian_times(self._objective, probabilities, direction)
            if not (gain > 0 and (curvature := float(np.vdot(direction, change))) > 0):
                break
            step += error / curvature * direction
            residual -= error / curvature * change
            guided = _guided(inverses, residual)
            before, error = error, float(np.vdot(residual, guided))
            if error < enough:
                return step, products
            direction = guided + error / before * direction
        return None, _MOST_PRODUCTS


def _guided(inverses: Floats, residual: Floats) -> Floats:
    """Each class's own answer, less their mean, so that the columns of θ keep their sums."""
    answers: Floats = (inverses @ residual[..., None])[..., 0]
    answers -= np.add.reduce(answers) / len(answers)
    return answers
