"""Whether the unpenalised cost has a finite optimum.

It has none exactly when some direction of θ lowers no point's margin and raises at least one.
Newton's method nearly always settles that by itself, so SciPy is seldom imported:

- weights that put every point strictly right are such a direction;
- a Newton step that changes no margin by much turns the points' probabilities into strictly
  positive multipliers that balance the margins, and then no such direction exists (Stiemke's
  lemma);
- where only some points split off, the Newton step itself tends to such a direction.

What is still in doubt goes to a linear programme.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.optimisers.newton import Point, line_search, newton_step
from explorer.model.problem import Problem

_SMALL_CHANGE = 0.4
_BATCH = 2000


@dataclass(frozen=True)
class Separation:
    """`floor` is the bound that J approaches. `all_right`: every point is right near it."""

    floor: float
    all_right: bool


def find_separation(
    problem: Problem, theta: Floats, pause: Callable[[], None] = lambda: None
) -> Separation | None:
    """None if a finite optimum exists. The search starts at `theta`, and calls `pause` often."""
    settings = problem.settings
    if settings.l2 or settings.squared_error or not settings.scaling:
        scaled = problem.with_settings(l2=0.0, cost="log", scaling=True)
        theta, problem = problem.features.convert(theta, scaled.features), scaled
    objective = problem.objective
    zero = np.zeros(objective.shape)
    here = Point(theta, *objective(theta))
    if not here.cost < len(theta) * np.log(len(problem.outputs)):
        here = Point(zero, *objective(zero))

    full_rank = None
    for _ in range(300):
        pause()
        if _separates(objective, here.theta):
            return Separation(0.0, True)
        step, rank = newton_step(objective, here.theta, here.gradient)
        change = objective.margins(step)
        if abs(change).max() < _SMALL_CHANGE:
            if rank < step.size and full_rank is None:
                full_rank = newton_step(objective, zero, zero)[1]
            if rank >= (full_rank or step.size):
                return None
        if abs(here.gradient).max() < 1e-11:
            break
        there, _ = line_search(objective, here, step)
        if there is None:
            break
        here = there

    escapes = change.max() > _SMALL_CHANGE and change.min() > -1e-9 * change.max()
    if not (escapes or _has_free_direction(objective, here.theta, pause)):
        return None
    return Separation(here.cost, every_point_right(problem, here.theta))


def every_point_right(problem: Problem, theta: Floats) -> bool:
    predicted = problem.hypothesis(theta, 0.5).decide(theta @ problem.objective.features)
    return bool((predicted == problem.truth[problem.training]).all())


def _separates(objective: Objective, theta: Floats) -> bool:
    # Beyond rounding noise, which can put two copies of one point on different sides.
    ahead = objective.margins(theta) > 1e-10 * abs(theta).max()
    return bool((ahead | objective.targets if objective.loss.coupled else ahead).all())


def _has_free_direction(objective: Objective, theta: Floats, pause: Callable[[], None]) -> bool:
    """Maximise the sum of the margins, with none negative, over a bounded direction.

    The programme starts with the points nearest the boundary of `theta`, and takes in others
    only when its answer puts them on the wrong side.
    """
    from scipy.optimize import linprog

    rows, _ = objective.shape
    values, vectors = np.linalg.eigh(objective.gram)
    kept = values > 1e-14 * values[-1]
    whiten = (vectors[:, kept] / np.sqrt(values[kept])).T
    coupled, targets = objective.loss.coupled, objective.targets
    pull = rows * targets - 1.0 if coupled else 2.0 * targets - 1.0
    gain = (pull @ objective.features.T @ whiten.T).ravel()

    distance = abs(objective.margins(theta))
    if coupled:
        distance[targets] = np.inf
    active = np.argsort(distance, axis=None)[:_BATCH]
    while True:
        pause()
        row, point = np.divmod(active, objective.m)
        chosen = np.arange(rows) == row[:, None]
        y = targets[:, point].T
        signs = 1.0 * y - chosen if coupled else (2.0 * y - 1.0) * chosen
        x = (whiten @ objective.features[:, point]).T
        constraints = (signs[:, :, None] * x[:, None, :]).reshape(len(active), -1)
        answer = linprog(-gain, -constraints, np.zeros(len(active)), bounds=(-1, 1))
        if answer.x is None or -answer.fun < 1e-4:
            return False
        margins = objective.margins(answer.x.reshape(rows, -1) @ whiten).ravel()
        broken = np.setdiff1d(np.flatnonzero(margins < -1e-7), active)
        if not len(broken):
            return True
        active = np.concatenate([active, broken[np.argsort(margins[broken])[:_BATCH]]])
