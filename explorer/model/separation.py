"""Whether the unpenalised cost has a finite optimum.

It has none exactly when some direction of θ lowers no point's margin and raises at least one.
Newton's method nearly always settles that by itself, so SciPy is seldom imported:

- weights that put every point strictly right are such a direction, as are those that do so for
  one of several binary models, or between groups of classes;
- a Newton step that changes no margin by much turns the points' probabilities into strictly
  positive multipliers that balance the margins, and then no such direction exists (Stiemke's
  lemma).

A softmax with many weights is helped along by `barrier`, and classes that plainly overlap are
pooled. What is still in doubt goes to `free_direction`.
"""

import math
from dataclasses import dataclass

import numpy as np

from explorer.model.arrays import Floats, Mask, largest
from explorer.model.barrier import past_walls
from explorer.model.free_direction import SMALL_CHANGE, has_free_direction, step_is_free
from explorer.model.losses import LogLoss
from explorer.model.objective import Objective, State
from explorer.model.optimisers.newton import NewtonStep, newton, newton_step
from explorer.model.outliers import descend, independent_parts
from explorer.model.pausing import pause
from explorer.model.problem import Problem
from explorer.model.speed import takes_short_cuts, tuned, tuned_newton

# Each state holds its h. A run is handed no more numbers than this in all.
_SHARED_NUMBERS = 20_000_000
_PLAIN_STEPS, _CURVED = 6, 1e-8
_MOST_STEPS = 300
# On large data, a search among a few of the points is quicker than more steps than this.
_MOST_LARGE_STEPS = 35
# With more weights than this that search is slow, and worth some effort to avoid.
FEW_WEIGHTS = 100
# Such a softmax that is still in doubt after this many steps is creeping from wall to wall.
_CREEPING, _MOST_SCORES = 25, 2_000_000


@dataclass(frozen=True)
class Separation:
    """`floor` is the bound that J approaches. `all_right`: every point is right near it."""

    floor: float
    all_right: bool


@dataclass(frozen=True)
class Finite:
    """There is an optimum. If it is `plain`, nothing suggests that outliers could hide it.

    If it is `out_of_reach`, rounding lets Newton's method get no nearer than its path has come.
    """

    plain: bool
    out_of_reach: bool = False


def find_separation(
    problem: Problem, theta: Floats, path: list[State] | None = None
) -> Separation | Finite:
    """Whether the optimum is finite. The search starts at `theta`.

    A run of Newton's method shares the work: it passes its state at `theta` as the `path`, and
    finds its next few states added.
    """
    settings = problem.settings
    if settings.lambdas or settings.squared_error or not settings.scaling:
        unpenalised = dict.fromkeys(settings.lambdas, 0.0)
        scaled = problem.with_settings(**unpenalised, cost="log", scaling=True)
        theta, problem, path = problem.features.convert(theta, scaled.features), scaled, None
    objective = problem.objective
    zero, large = np.zeros(objective.shape), takes_short_cuts(objective)
    if path:
        here = path[0]
    elif _separates(objective, theta):
        return Separation(0.0, True)
    else:
        # On large data the leap from θ = 0 lands nearer the optimum than other optimisers do.
        leap = tuned_newton(objective)(objective, objective.at(zero), 1.0) if large else None
        here = leap or objective.at(theta)
    if not here.cost < len(theta) * math.log(len(problem.outputs)):
        here, path = objective.at(zero), None

    walled = objective.loss.coupled and theta.size > FEW_WEIGHTS and here.h.size < _MOST_SCORES
    full_rank, proven, finished = None, False, True
    for steps in range(_MOST_STEPS):
        pause()
        found = newton_step(objective, here)
        if _changes_little(objective, found.step):
            if not found.regular and full_rank is None:
                full_rank = newton_step(objective, objective.at(zero)).rank
            if found.rank >= (full_rank or found.rank) and not proven:
                quick = steps < _PLAIN_STEPS
                return Finite(plain=found.regular and (quick or _is_curved(objective, found)))
        if _separates(objective, here.theta):
            return Separation(0.0, True)
        if steps == (_CREEPING + _PLAIN_STEPS if walled else _MOST_LARGE_STEPS if large else None):
            if not _partly_separable(problem, here):
                return Finite(plain=False, out_of_reach=not (finished or found.regular))
            proven = True
        there = None
        if walled and steps == _CREEPING:
            there, finished = past_walls(objective)
        if there is None or not there.cost < here.cost:
            there = None if largest(abs(here.gradient)) < 1e-11 else newton(objective, here)
        if there is None:
            break
        if path and steps * here.h.size < _SHARED_NUMBERS:
            path.append(there)
        if steps > _PLAIN_STEPS:
            here.memory = None  # the run has the next state, so it needs no Hessian here
        here, gain = there, here.cost - there.cost
        if proven and gain < 1e-5 * here.cost:  # only the floor was still wanted
            break

    if not (proven or _partly_separable(problem, here)):
        return Finite(plain=False)
    return Separation(here.cost, every_point_right(problem, here.theta))


def every_point_right(problem: Problem, theta: Floats) -> bool:
    predicted = problem.hypothesis(theta, 0.5).decide(theta @ problem.objective.features)
    return bool((predicted == problem.truth[problem.training]).all())


def _is_curved(objective: Objective, found: NewtonStep) -> bool:
    """Whether J curves so much in every direction that a flat gradient can hide nothing."""
    flat = 0.0 if objective.flat_directions is None else objective.flat_directions
    return bool(np.linalg.eigvalsh(found.hessian + flat).min() > _CURVED)


def _changes_little(objective: Objective, step: Floats) -> bool:
    return all(largest(abs(block.margins(step))) < SMALL_CHANGE for block in objective.blocks())


def _separates(objective: Objective, theta: Floats, rivals: Mask | None = None) -> bool:
    """Whether every margin is positive; in softmax, those between `rivals` (K, K) classes."""
    # Beyond rounding noise, which can put two copies of one point on different sides.
    noise = 1e-10 * largest(abs(theta))
    for block in objective.blocks():
        behind = block.margins(theta) <= noise
        if objective.loss.coupled:
            behind &= ~block.targets if rivals is None else rivals @ block.targets
        if np.count_nonzero(behind):
            return False
    return True


def _partly_separable(problem: Problem, here: State) -> bool:
    whole, theta = problem.objective, here.theta
    step, parts = newton_step(whole, here).step, independent_parts(whole)
    if whole.loss.coupled and _groups_separate(whole, theta, step):
        return True
    if any(_separates(model, theta[rows]) for model, rows in parts):
        return True
    points, terms = problem.variables, problem.features.terms
    if any(step_is_free(model, points, terms, theta[rows], step[rows]) for model, rows in parts):
        return True
    if whole.loss.coupled and theta.size > FEW_WEIGHTS:
        groups = _tied_classes(whole, here)
        if len(groups) == 1:
            return False
        if len(groups) < len(theta):
            pooled = Objective(
                whole.loss, whole.features, groups @ whole.targets, (), whole.weights
            )
            parts, theta = [(tuned(pooled), slice(None))], np.zeros(pooled.shape)
    for model, rows in parts:
        reached, finite = theta[rows], False
        if here.theta[rows].size > FEW_WEIGHTS:
            reached, finite = descend(model, reached, rounds=4)
        if not finite and has_free_direction(model, points, terms, reached):
            return True
    return False


def _tied_classes(objective: Objective, here: State) -> Mask:
    """Groups (count, K) of classes that any free direction moves alike.

    Two groups are tied if the binary model of their points alone has just one optimum.
    """
    confusion = here.h @ objective.targets.T
    confusion = np.tril(confusion + confusion.T, -1)
    group = np.arange(len(confusion))
    for place in np.argsort(-confusion, axis=None)[: np.count_nonzero(confusion > 1)]:
        k, j = divmod(place, len(group))
        if group[k] != group[j]:
            ours, theirs = ((group == group[i]) @ objective.targets for i in (k, j))
            x, y = objective.features.compress(ours | theirs, axis=1), ours[ours | theirs]
            pair = Objective(LogLoss(), x, y[None])
            theta, finite = descend(pair, np.zeros(pair.shape), rounds=6)
            if finite and not _separates(pair, theta):
                group[group == group[k]] = group[j]
    groups: Mask = np.unique(group)[:, None] == group
    return groups


def _groups_separate(objective: Objective, theta: Floats, step: Floats) -> bool:
    """Group the classes that θ confuses, and try one row of weights for each group."""
    together = np.zeros((len(theta), len(theta)), bool)
    for block in objective.blocks():
        together |= (block.margins(theta) <= 1.0) @ block.targets.T.astype(float) > 0
    together = np.linalg.matrix_power(together | together.T, len(theta))
    mean = together / together.sum(axis=1, keepdims=True)
    return not together.all() and any(
        _separates(objective, mean @ direction, ~together) for direction in (step, theta)
    )
