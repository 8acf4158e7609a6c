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

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.optimisers.newton import Iterate, Newton
from explorer.model.problem import Problem
from explorer.model.reductions import largest

_SMALL_CHANGE = 0.4
_BATCH = 2000


@dataclass(frozen=True)
class Separation:
    """`floor` is the bound that J approaches. `all_right`: every point is right near it."""

    floor: float
    all_right: bool


def find_separation(
    problem: Problem,
    theta: Floats,
    pause: Callable[[], None] = lambda: None,
    here: Iterate | None = None,
) -> Separation | None:
    """None if a finite optimum exists. The search starts at `theta`, and calls `pause` often.

    A run of Newton's method passes its iterate at `theta` as `here`, and so shares the work.
    """
    settings = problem.settings
    if settings.l2 or settings.squared_error or not settings.scaling:
        scaled = problem.with_settings(l2=0.0, cost="log", scaling=True)
        theta, problem, here = problem.features.convert(theta, scaled.features), scaled, None
    objective = problem.objective
    here = here or Newton(objective, pause).start(theta)
    if not here.cost < len(theta) * math.log(len(problem.outputs)):
        here = Newton(objective, pause).start(np.zeros(objective.shape))

    full_rank = None
    for _ in range(300):
        pause()
        step, rank = here.step()
        if all(largest(abs(objective.margins(step, b))) < _SMALL_CHANGE for b in objective.blocks):
            if rank < here.method.curvature.unknowns and full_rank is None:
                full_rank = Newton(objective, pause).start(np.zeros(objective.shape)).step()[1]
            if rank >= (full_rank or rank):
                return None
        if _separates(objective, here.theta):
            return Separation(0.0, True)
        if here.slope < 1e-11 or (there := here.following()) is None:
            break
        here = there

    change = objective.margins(step)
    escapes = change.max() > _SMALL_CHANGE and change.min() > -1e-9 * change.max()
    if not (escapes or _has_free_direction(objective, here.theta, pause)):
        return None
    return Separation(here.cost, every_point_right(problem, here.theta))


def every_point_right(problem: Problem, theta: Floats) -> bool:
    predicted = problem.hypothesis(theta, 0.5).decide(theta @ problem.objective.features)
    return bool((predicted == problem.truth[problem.training]).all())


def _separates(objective: Objective, theta: Floats) -> bool:
    # Beyond rounding noise, which can put two copies of one point on different sides.
    noise = 1e-10 * largest(abs(theta))
    for block in objective.blocks:
        own_class = block.targets.shape[1] if objective.loss.coupled else 0
        if (
            np.count_nonzero(objective.margins(theta, block) > noise) + own_class
            < block.targets.size
        ):
            return False
    return True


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
