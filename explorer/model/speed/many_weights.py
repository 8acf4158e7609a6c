"""Softmax's Newton equations, solved roughly by conjugate gradients.

Solving for hundreds of unknowns at once is slow. But H times a direction costs no more than a
gradient, and the part of H within each class, which is small, makes a good preconditioner. A few
such products then give a step that is about as useful as the exact one.
"""

import math
from contextlib import suppress

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.losses import LogLoss
from explorer.model.objective import Objective, State
from explorer.model.optimisers.line_search import line_search
from explorer.model.optimisers.newton import newton
from explorer.model.speed.blocks import BlockedObjective

# More products than this take as long as the exact solution.
_MOST_PRODUCTS = 60


class ManyWeights:
    """It keeps its preconditioner from step to step. Once it fails, the steps are exact."""

    def __init__(self) -> None:
        self._inverses: Floats | None = None
        self._fresh_products = self._wasted = 0
        self._working = True

    def __call__(self, objective: Objective, here: State, alpha: float) -> State | None:
        if self._working and isinstance(objective, BlockedObjective):
            with suppress(np.linalg.LinAlgError):
                if (step := self._step(objective, here)) is not None:
                    step[:, 1:] -= here.theta[:, 1:].mean(axis=0)  # only the penalty feels these
                    if there := line_search(objective, here, step, tries=20):
                        return there
        self._working = False
        return newton(objective, here)

    def _step(self, objective: BlockedObjective, here: State) -> Floats | None:
        # An old preconditioner may waste this many products: about half the time of a new one.
        patience = 1.5 + 0.4 * objective.shape[1] ** 2 / objective.m
        if self._inverses is not None and self._wasted < patience:
            step, products = _conjugate_gradients(objective, here, self._inverses)
            self._wasted += max(products - self._fresh_products, 0)
            if step is not None:
                return step
        within_classes = objective.grams(here.h, LogLoss().curvatures) + np.diag(objective.ridge[0])
        self._inverses, self._wasted = np.linalg.inv(within_classes), 0
        step, self._fresh_products = _conjugate_gradients(objective, here, self._inverses)
        return step


def _conjugate_gradients(
    objective: BlockedObjective, here: State, inverses: Floats
) -> tuple[Floats | None, int]:
    """Roughly −H⁻¹∇J, the more exactly the nearer the optimum, and how many products it took."""
    step, residual = np.zeros(objective.shape), here.gradient.mean(axis=0) - here.gradient
    direction = _preconditioned(inverses, residual)
    error = gain = float(np.vdot(residual, direction))
    enough = gain * min(0.25, math.sqrt(max(gain, 0.0)))
    for products in range(1, _MOST_PRODUCTS + 1):
        change = objective.hessian_product(here.h, direction)
        if not (gain > 0 and (curvature := float(np.vdot(direction, change))) > 0):
            break
        step += error / curvature * direction
        residual -= error / curvature * change
        guided = _preconditioned(inverses, residual)
        before, error = error, float(np.vdot(residual, guided))
        if error < enough:
            return step, products
        direction = guided + error / before * direction
    return None, _MOST_PRODUCTS


def _preconditioned(inverses: Floats, residual: Floats) -> Floats:
    """Each class's own answer, less their mean, so that the columns of θ keep their sums."""
    answers: Floats = (inverses @ residual[..., None])[..., 0]
    answers -= answers.sum(axis=0) / len(answers)
    return answers
